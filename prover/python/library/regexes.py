"""Regular expressions with a constant pattern.

Whether one matches is left open. If it does, the text is made of one piece for each part of the
pattern, and all that is known of a piece is its length and the characters it can hold.
"""

import re
import signal
import warnings
from collections.abc import Callable
from functools import partial
from re import _parser  # type: ignore[attr-defined]
from typing import Any, TypeGuard

from prover.logic import text
from prover.logic.binders import substitute, substitution, variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    Function,
    Term,
    all_of,
    between,
    cached,
    const,
    eq,
    implies,
)
from prover.python import dicts, formatting, strings, untyped
from prover.python.accessors import is_text, term_of, type_of, unmixed, value_of
from prover.python.containers import new
from prover.python.iteration import some_turns, stream, then
from prover.python.library.registry import METHODS, method, models
from prover.python.machine import Machine
from prover.python.merging import choose, identical
from prover.python.native import MOST_CHARACTERS, check_size, check_types, fold
from prover.python.sequences import tabulated
from prover.python.state import SomeError
from prover.python.values import UNBOUND, Body, Record, Sym, Text, Value, seq_of

Alphabet = Callable[[str], bool] | None
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_MOST_SECONDS = 0.5  # of the processor's, to fold one match
_SAFE_FLAGS = re.UNICODE | re.VERBOSE | re.DOTALL | re.MULTILINE


def _are_flags(value: Value) -> TypeGuard[int]:
    return type(value) in (int, re.RegexFlag)


@models(re.compile)
def _compile(m: Machine, pattern: Value, flags: Value = 0) -> Value:
    pattern = untyped.expected(m, pattern, str, or_rich=True)
    if type_of(pattern) not in (str, re.Pattern) or not _are_flags(flags):
        m.refuse("this pattern, or these flags,", "Pass a string, and constant flags.")
    if flags & re.DEBUG:
        m.refuse("re.DEBUG")
    if type(pattern) not in (str, re.Pattern):
        m.may_raise("it may not be a pattern")
        return Record(re.Pattern, ())
    with warnings.catch_warnings(action="ignore"):
        made = fold(m, re.compile, pattern, flags)
    if type(made) is re.Pattern and made.groups and "POSSESSIVE" in str(_parsed(made)):
        m.refuse("a possessive repeat in a pattern with groups")  # CPython 3.11 can fail on one
    return made


def _parsed(pattern: re.Pattern[str]) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return _parser.parse(pattern.pattern, pattern.flags)


@models(re.escape)
def _escape(m: Machine, pattern: Value) -> Value:
    pattern = untyped.expected(m, pattern, str, error=SomeError, or_rich=True)
    if type_of(pattern) is not str:
        m.refuse("`re.escape` of what may not be a string", "Convert it with `str`.")
    return re.escape(pattern) if type(pattern) is str else formatting.some_text(m)


def _constant(m: Machine, pattern: Value) -> re.Pattern[str]:
    if type(pattern) is not re.Pattern:
        m.refuse("a pattern that is not a constant")
    return pattern


def _subject(m: Machine, value: Value) -> Text:
    if not is_text(value := untyped.expected(m, unmixed(value), str)):
        check_types(m, re.compile("").match, value)
        m.refuse("matching what is not a string", "Check the type first.")
    return value


def _foldable(m: Machine, pattern: re.Pattern[str], name: str, value: Value) -> Text:
    """The subject. A known one counts as unknown if the pattern backtracks on it for too long."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    if type(value := _subject(m, value)) is not str:
        return value
    handler = signal.signal(signal.SIGVTALRM, give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
        getattr(pattern, name)(value)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return Sym(const(value))
    finally:
        signal.signal(signal.SIGVTALRM, handler)
    return value


def _alphabet(parts: Any, flags: int) -> Alphabet:
    """The characters that these parts of a pattern can match; None for any."""
    tests: list[Any] = []
    for op, arg in parts:
        match str(op):
            case "LITERAL":
                tests.append(chr(arg).__eq__)
            case "RANGE":
                tests.append(lambda c, ends=arg: ends[0] <= ord(c) <= ends[1])
            case "CATEGORY" if (name := str(arg).rpartition("_")[2]) in _CATEGORIES:
                source = _CATEGORIES[name]
                tests.append(re.compile(source.upper() if "NOT" in str(arg) else source).match)
            case "NOT_LITERAL":
                tests.append(chr(arg).__ne__)
            case "IN" if str(arg[0][0]) == "NEGATE":
                excluded = _alphabet(arg[1:], flags)
                tests.append(excluded and partial(_is_not, excluded))
            case "IN":
                tests.append(_alphabet(arg, flags))
            case "MAX_REPEAT" | "MIN_REPEAT":
                tests.append(_alphabet(arg[2], flags))
            case "SUBPATTERN" if not arg[1] and not arg[2]:
                tests.append(_alphabet(arg[3], flags))
            case "BRANCH":
                tests += [_alphabet(branch, flags) for branch in arg[1]]
            case "AT":
                pass
            case _:
                return None
    if flags & ~_SAFE_FLAGS or None in tests:
        return None
    return lambda character: any(test(character) for test in tests)


def _is_not(test: Callable[[str], bool], character: str) -> bool:
    return not test(character)


def _is_digits(parts: Any) -> bool:
    while len(parts) == 1 and str(parts[0][0]) in ("MAX_REPEAT", "MIN_REPEAT", "IN"):
        parts = parts[0][1] if str(parts[0][0]) == "IN" else parts[0][1][2]
    return [str(arg) for _, arg in parts] in (["CATEGORY_DIGIT"], ["(48, 57)"])


@cached
def _matching(pattern: re.Pattern[str], mode: str) -> tuple[Term, Term, dict[int, Term]]:
    """For a variable string: whether it matches, and the groups that every match has."""
    whole, facts, groups = variable(sort=str), [], {}
    parsed = _parsed(pattern)

    def unknown(alphabet: Alphabet = None) -> Term:
        return Function("matched", str, alphabet=alphabet, on_test=strings.within())(whole)

    def piece(part: Any) -> Term:
        op, arg = str(part[0]), part[1]
        if op == "AT" or (op == "LITERAL" and not pattern.flags & re.IGNORECASE):
            return const("" if op == "AT" else chr(arg))
        if op == "SUBPATTERN" and not arg[1] and not arg[2]:
            groups[arg[0]] = text.concat(map(piece, arg[3]))
            return groups[arg[0]]
        made = unknown(_alphabet([part], pattern.flags))
        shortest, longest = _parser.SubPattern(parsed.state, [part]).getwidth()
        if "GROUPREF" not in str(part):
            facts.append(text.length(made) >= min(shortest, 2**20))
            facts.append(text.length(made) <= longest if longest < 2**20 else TRUE)
        if shortest and _is_digits([part]):
            facts.append(strings.classifying("isdecimal")(made))
        return made

    groups[0] = text.concat(map(piece, parsed))
    anchors = [
        str(arg) if str(op) == "AT" and not pattern.flags & re.M else "" for op, arg in parsed
    ] or [""]
    before = [] if mode != "search" or anchors[0].startswith("AT_BEGINNING") else [unknown()]
    # `$` also matches before a final line break.
    after = []
    if mode != "fullmatch" and anchors[-1] != "AT_END_STRING":
        after = [unknown("\n".__eq__ if anchors[-1] == "AT_END" else None)]
    layout = all_of([*facts, eq(whole, text.concat([*before, groups[0], *after]))])
    matched = Function(
        "matches",
        bool,
        rule=lambda own, subject: implies(own, substitute(layout, {whole: subject})),
    )
    return whole, matched(whole), groups


@method(re.Pattern, "match", "fullmatch", "search")
def _match(m: Machine, mode: str, pattern: Value, string: Value) -> Value:
    pattern = _constant(m, pattern)
    if type(string := _foldable(m, pattern, mode, string)) is str:
        found = getattr(pattern, mode)(string)
        return found and Record(pattern, (found[0], *found.groups()))
    whole, matched, groups = _matching(pattern, mode)
    replace = substitution({whole: term_of(string)})
    fields = [
        value_of(replace(groups[number]))
        if number in groups
        else choose(m.fresh("took part", bool), formatting.some_text(m), None)
        for number in range(pattern.groups + 1)
    ]
    return choose(replace(matched), Record(pattern, tuple(fields)), None)


@method(re.Pattern, "findall", "split")
def _pieces(m: Machine, name: str, pattern: Value, string: Value) -> Value:
    pattern = _constant(m, pattern)
    if type(string := _foldable(m, pattern, name, string)) is str:
        return fold(m, getattr(pattern, name), string)
    if name == "split" and pattern.groups:
        m.refuse("`split` with groups in the pattern", "Write them as (?:...).")
    parsed = _parsed(pattern)
    alphabet = _alphabet(parsed, pattern.flags) if name == "findall" else None
    digits = name == "findall" and _is_digits(parsed) and parsed.getwidth()[0]

    count = Function("found count", int, low=int(name == "split"), high=text.LENGTH.high)
    columns = [
        Function("found", str, alphabet=alphabet, on_test=strings.within())
        for _ in range(max(1, pattern.groups))
    ]
    if digits:
        decimal = strings.classifying("isdecimal")
        columns[0].rule = lambda own, whole, at: implies(between(0, at, count(whole)), decimal(own))

    def item(at: Term) -> Value:
        row = tuple(Sym(column(term_of(string), at)) for column in columns)
        return row if len(row) > 1 else row[0]

    return new(m, list, tabulated(m.node, count(term_of(string)), item))


def _any_match(m: Machine, pattern: Value, use: Body) -> None:
    """Of any text, since lookarounds see beyond what matches."""
    if type(pattern) is not re.Pattern:
        use(Record(re.Match, ()))
        return
    found = _match(m, "search", pattern, formatting.some_text(m))

    def of(option: Value) -> None:
        m.assume(FALSE) if option is None else use(option)

    m.cases(found, of)


@method(re.Pattern, "finditer")
def _finditer(m: Machine, pattern: Value, string: Value) -> Value:
    _subject(m, string)

    def step() -> None:
        m.may_raise("the pattern may fail", when=const(type(pattern) is not re.Pattern))

    def matches(body: Body) -> None:
        step()
        some_turns(m, lambda: _any_match(m, pattern, then(body, step)))

    return stream(m, matches)


@method(re.Pattern, "subn")
def _subn(
    m: Machine, pattern: Value, repl: Value, string: Value, count: Value = 0
) -> tuple[Sym, Sym]:
    """Whatever the replacement is. A function is called as the body of a loop."""

    def replace(found: Value) -> None:
        m.call(repl, [found], {})
        m.may_raise("a replacement may not be a string")

    is_template = type_of(repl) in (str, object)
    is_small_count = type(count) is int and abs(count) <= 2**31
    if is_template or type(pattern) is not re.Pattern or not is_small_count:
        m.may_raise("the replacement or the count may not be valid")
    _subject(m, string)
    if not is_template:
        some_turns(m, lambda: _any_match(m, pattern, replace))
    return formatting.some_text(m), Sym(m.fresh("replaced", int, low=0))


@method(re.Pattern, "sub")
def _sub(m: Machine, pattern: Value, repl: Value, string: Value, count: Value = 0) -> Value:
    if type(pattern) is not re.Pattern or type(repl) is not str or not identical(count, 0):
        return _subn(m, pattern, repl, string, count)[0]
    try:
        _parser.parse_template(repl, pattern)
    except (re.error, IndexError):
        m.refuse("a malformed replacement")
    if type(string := _foldable(m, pattern, "findall", string)) is str:
        check_size((len(string) + 1) * len(repl), MOST_CHARACTERS)
        return fold(m, pattern.sub, repl, string)
    if "\\" in repl:
        return formatting.some_text(m)
    result, parts = formatting.some_text(m), list(_parsed(pattern))
    if len(parts) == 1 and str(parts[0][0]) == "MAX_REPEAT" and parts[0][1][0] == 1:
        parts = list(parts[0][1][2])
    if len(parts) == 1 and str(parts[0][0]) in ("IN", "LITERAL", "NOT_LITERAL"):
        # Each character of the class is replaced, so none is left.
        result.term.data.alphabet = lambda character: (
            character in repl or not pattern.match(character)
        )
        if len(repl) <= 1:
            result.term.data.know(text.length(result.term) <= text.length(term_of(string)))
    return result


def _by_module(name: str) -> None:
    @models(getattr(re, name))
    def model(
        m: Machine, pattern: Value, /, *args: Value, flags: Value = UNBOUND, **named: Value
    ) -> Value:
        if flags is UNBOUND and len(args) == 2 and name not in ("sub", "subn", "split"):
            flags, args = args[1], args[:1]
        compiled = _compile(m, pattern, 0 if flags is UNBOUND else flags)
        most = {"sub": 3, "subn": 3, "split": 2}.get(name, 1)
        if named.keys() - {"count", "maxsplit"} or len(args) > most:
            m.refuse(f"`re.{name}` with these arguments", "Pass `flags` by name.")
        return METHODS[re.Pattern, name](m, name, [compiled, *args], named)


for _name in ("match", "fullmatch", "search", "findall", "finditer", "split", "sub", "subn"):
    _by_module(_name)


def _pattern_of(m: Machine, found: Record) -> re.Pattern[str]:
    if not isinstance(found.tag, re.Pattern):
        m.refuse("a match of a pattern that is not a constant")
    return found.tag


@method(re.Match, "group")
def _group(m: Machine, found: Record, /, *names: Value) -> Value:
    if found.tag is re.Match and (not names or identical(names, (0,))):
        return formatting.some_text(m)
    index = _pattern_of(m, found).groupindex
    given = [index.get(name, -1) if type(name) is str else name for name in names]
    numbers = [each for each in given if type(each) is int and 0 <= each < len(found.fields)]
    if len(numbers) < len(given):
        m.refuse("a group that the pattern does not have")
    groups = tuple(found.fields[number] for number in numbers or [0])
    return groups if len(groups) > 1 else groups[0]


@method(re.Match, "groups")
def _groups(m: Machine, found: Record, /) -> Value:
    _pattern_of(m, found)
    return found.fields[1:]


@method(re.Match, "groupdict")
def _groupdict(m: Machine, found: Record, /) -> Value:
    named = _pattern_of(m, found).groupindex.items()
    return new(m, dict, seq_of(dicts.entry(name, found.fields[number]) for name, number in named))
