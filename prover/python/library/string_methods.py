"""Methods of strings. On known strings they are CPython's own."""

import functools
from typing import TypeVar

from prover.logic import text
from prover.logic.binders import variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    any_of,
    const,
    eq,
    implies,
    ite,
    magnitude,
)
from prover.python import formatting, heap, strings, untyped
from prover.python.accessors import (
    is_untyped,
    options,
    samples,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.arguments import SPREAD
from prover.python.comparing import by_option, describe
from prover.python.containers import new
from prover.python.iteration import items_of
from prover.python.library.registry import METHODS, Entry, method
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.native import MOST_CHARACTERS, NotKnown, check_size, fold, native
from prover.python.sequences import any_item, every_item, mapped, tabulated
from prover.python.subscripts import get_item, whole_number
from prover.python.values import Item, Seq, Sym, Text, Value

_Constant = TypeVar("_Constant", str, int)
_CLASSES = ("isdigit", "isdecimal", "isnumeric", "isalpha", "isalnum", "isspace", "isascii")


def _string(m: Machine, value: Value) -> Term:
    if type_of(value := untyped.expected(m, unmixed(value), str, or_rich=True)) is not str:
        m.refuse(f"{describe(value)} in place of a string", "Convert it with `str`.")
    return term_of(value)


def _constant(m: Machine, value: Value, kind: type[_Constant]) -> _Constant:
    if type(value) is not kind or value == "":
        m.refuse("this argument to a string method", "Pass a constant that is not empty.")
    return value


@method(str, "startswith", "endswith")
def _edge(m: Machine, name: str, whole: Text, wanted: Value, /) -> Value:
    if type(wanted) is tuple and not all(type_of(each) is str for each in wanted):
        m.refuse("a tuple of what may not be strings")  # CPython stops at the first that fits
    patterns = [_string(m, each) for each in (wanted if type(wanted) is tuple else (wanted,))]
    return value_of(any_of(text.matches(name[:-4], term_of(whole), each) for each in patterns))


@method(str, "strip", "lstrip", "rstrip")
def _strip(m: Machine, name: str, whole: Text, characters: Value = None, /) -> Value:
    characters = None if characters is None else _constant(m, characters, str)
    return Sym(strings.strip(term_of(whole), name, characters))


@method(str, *strings.CASES)
def _recase(m: Machine, name: str, whole: Sym, /) -> Value:
    return Sym(strings.recasing(name)(whole.term))


@method(str, *_CLASSES, "isprintable", "islower", "isupper")
def _classify(m: Machine, name: str, whole: Sym, /) -> Value:
    return Sym(strings.classifying(name)(whole.term))


@method(str, "removeprefix", "removesuffix")
def _remove(m: Machine, name: str, whole: Text, affix: Value, /) -> Value:
    return Sym(strings.removing(name, _constant(m, affix, str))(term_of(whole)))


@method(str, "replace")
def _replace(m: Machine, whole: Text, old: Value, new: Value, count: Value = -1, /) -> Value:
    check_size(abs(count := _constant(m, count, int)))
    before, after = _string(m, old), _string(m, new)
    if before.op == after.op == "const" and before.data:
        return Sym(strings.replacing(before.data, after.data, max(count, -1))(term_of(whole)))
    return formatting.some_text(m)


@method(str, "ljust", "rjust", "center")
def _pad(m: Machine, name: str, whole: Text, width: Value, fill: Value = " ", /) -> Value:
    size = whole_number(m, width)
    m.may_raise("the width may be huge", OverflowError, magnitude(size) > text.LONGEST_BUILT)
    fold(m, str.ljust, "", 0, fill := _constant(m, fill, str))
    return Sym(strings.padding(name, fill)(term_of(whole), size))


@method(str, "zfill")
def _zfill(m: Machine, whole: Text, width: Value, /) -> Value:
    return _pad(m, "zfill", whole, width, "0")


@method(str, "find", "rfind", "index", "rindex", "count")
def _search(m: Machine, name: str, whole: Text, wanted: Value, /) -> Value:
    found = strings.searching(name.replace("index", "find"))(term_of(whole), _string(m, wanted))
    if "index" in name:
        m.raise_if(found < 0, ValueError, "the text may be missing")
    return Sym(found)


def _pieces(name: str, whole: Term, separator: str | None, most: int) -> Seq:
    count, piece = strings.splitting(name, separator, most)
    return tabulated(count, count(whole), lambda at: Sym(piece(whole, at)))


@method(str, "split", "rsplit")
def _split(m: Machine, name: str, whole: Text, /, sep: Value = None, maxsplit: Value = -1) -> Value:
    separator, most = None if sep is None else _constant(m, sep, str), _constant(m, maxsplit, int)
    check_size(abs(most))
    return new(m, list, _pieces(name, term_of(whole), separator, max(most, -1)))


@method(str, "splitlines")
def _splitlines(m: Machine, whole: Sym, /) -> Value:
    return new(m, list, _pieces("splitlines", whole.term, None, -1))


@method(str, "partition", "rpartition")
def _partition(m: Machine, name: str, whole: Text, separator: Value, /) -> Value:
    own, nothing = term_of(whole), const("")
    found = text.test("has", own, separator := _constant(m, separator, str))
    count, piece = strings.splitting(name.replace("partition", "split"), separator, 1)
    unsplit = (own, nothing, nothing) if name == "partition" else (nothing, nothing, own)
    split = (piece(own, ZERO), const(separator), piece(own, count(own) - 1))
    return tuple(value_of(ite(found, *pair)) for pair in zip(split, unsplit, strict=True))


@method(str, "format", by_case=False)
def _format(m: Machine, template: Value, /, *args: Value, **kwargs: Value) -> Value:
    if (table := kwargs.pop(SPREAD, None)) is not None:
        m.may_raise("the data may not suit the template")
        names = formatting.fields_named(template) if type(template) is str else []
        table = m.call(dict, [table], {})
        kwargs |= {name: get_item(m, table, name) for name in names if name not in kwargs}
    return formatting.format_method(m, template, args, kwargs)


@method(str, "format_map")
def _format_map(m: Machine, template: Value, table: Value, /) -> Value:
    if type_of(table) not in (dict, object):
        m.refuse(f"`format_map` of {describe(table)}", "Pass a plain dict.")
    m.may_raise("the data may not suit the template")
    names = formatting.fields_named(template) if type(template) is str else []
    return formatting.format_method(m, template, (), {n: get_item(m, table, n) for n in names})


@method(str, "join")
def _join(m: Machine, separator: Value, source: Value, /) -> Value:
    seq = items_of(m, source)
    fits = every_item(seq, lambda item: by_option(item, _is_text))
    has_untyped = any(is_untyped(option) for item in samples(seq) for _, option in options(item))
    if has_untyped:
        m.expect(fits, TypeError, "an item may not be a string")
    else:
        m.raise_if(~fits, TypeError, "an item may not be a string")
    seq = mapped(seq, _as_text)
    glue, parts, started = term_of(separator), [], FALSE
    for part in seq.parts:
        if isinstance(part, Item):
            present, body = part.when, term_of(part.value)
        else:
            present, body = part.size > 0, _joined(m, glue, Seq((part,)))
        parts.append(ite(present, text.concat([ite(started, glue, const("")), body]), const("")))
        started |= present
    return formatting.join_text([value_of(part) for part in parts])


def _is_text(item: Value) -> Term:
    return (
        heap.is_a(item.term, heap.STR) if is_untyped(item) else const(type_of(unmixed(item)) is str)
    )


def _as_text(item: Value) -> Value:
    """For an item that is a string, whatever else it might have been."""
    texts = [
        (guard, Sym(heap.TEXT(option.term)) if is_untyped(option) else unmixed(option))
        for guard, option in options(item)
    ]
    return choice([each for each in texts if type_of(each[1]) is str] or [(TRUE, "")])


def _joined(m: Machine, glue: Term, seq: Seq) -> Term:
    """Any number of strings, joined. What it holds, one of them holds, unless the glue helps."""
    result, count, candidate = m.fresh("joined", str), m.fresh("items", int), variable(sort=str)
    is_item = m.fresh("is item", bool, candidate)
    is_item.data.know(implies(is_item, any_item(seq, lambda item: eq(candidate, term_of(item)))))
    result.data.know(eq(count, seq.length))

    def fact(own: Term, wanted: text.Test) -> Term:
        culprit, many = Function("culprit", str)(*own.args), count.data(*own.args)
        among = is_item.data(*own.args, culprit)
        if wanted is text.LENGTH:  # the culprit is the longest
            most = (text.length(culprit) + len(glue.data)) * many - len(glue.data)
            return implies(many > 0, among & (text.length(own) <= most))
        if _can_span(wanted.pattern, glue.data):
            return TRUE
        return implies(wanted(own), among & text.test("has", culprit, wanted.pattern))

    result.data.on_test = fact if glue.op == "const" else None
    return result


def _can_span(pattern: str, glue: str) -> bool:
    if not glue:
        return len(pattern) > 1
    overlaps = (
        glue.startswith(pattern[cut:]) or glue.endswith(pattern[:cut])
        for cut in range(1, len(pattern))
    )
    return pattern in glue or glue in pattern or any(overlaps)


def _folding(
    name: str, model: Entry, m: Machine, _: str, args: list[Value], kwargs: dict[str, Value]
) -> Value:
    try:
        known = [native(m, arg) for arg in args]
        named = {key: native(m, value) for key, value in kwargs.items()}
    except NotKnown:
        return _by_literal(m, name, model, args, kwargs)
    sizes = [
        len(each) if type(each) is str else abs(each) for each in known if type(each) in (str, int)
    ]
    size = sizes[0] * max(sizes[1:], default=1) if name == "replace" else max(sizes)
    if size > 8 * MOST_CHARACTERS:
        m.refuse("text that is too long to follow")
    return fold(m, getattr(str, name), *known, **named)


def _by_literal(
    m: Machine, name: str, model: Entry, args: list[Value], kwargs: dict[str, Value]
) -> Value:
    """A string that is one of a few literals is treated as each in turn."""
    whole = term_of(args[0])
    if whole.op != "ite" or not all(side.op == "const" for side in whole.args[1:]):
        return model(m, name, args, kwargs)
    yes, no = (
        functools.partial(METHODS[str, name], m, name, [side.data, *args[1:]], kwargs)
        for side in whole.args[1:]
    )
    return m.branch(whole.args[0], yes, no)


for (_kind, _name), _model in list(METHODS.items()):
    if _kind is str and _name not in ("format", "format_map", "join"):
        METHODS[str, _name] = functools.partial(_folding, _name, _model)
