"""Values as text: f-strings, `str`, `format` and `%`."""

import re
import string
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from pathlib import PurePosixPath

from prover.logic import text
from prover.logic.terms import ZERO, Function, Term, cached, const, ite, least
from prover.python import datetimes, heap, opaque, strings, untyped
from prover.python.accessors import (
    as_record,
    is_untyped,
    number_of,
    real_type,
    term_of,
    type_of,
    value_of,
)
from prover.python.comparing import NUMBERS, describe
from prover.python.machine import Machine
from prover.python.native import MOST_CHARACTERS, NotKnown, check_size, fold, native, within_limits
from prover.python.numbers import to_float
from prover.python.purity import refuse_hidden_effects
from prover.python.values import Record, Sym, Tag, Value

_SPEC = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?[-+ ]?z?#?(?P<zero>0)?(?P<width>\d*)(?P<group>[,_])?"
    r"(?:\.(?P<precision>\d+))?(?P<type>[a-zA-Z%])?",
    re.DOTALL,
)
_CONVERSIONS = {"s": str, "r": repr, "a": ascii}
_PERCENT = re.compile(
    r"%(?:(?P<spec>\.\d+f|0?\d*d)|(?P<conversion>[sr])|(?P<percent>%)|)", re.ASCII
)


def join_text(parts: list[Value]) -> Value:
    return within_limits(value_of(text.concat(map(term_of, parts))))


def some_text(m: Machine) -> Sym:
    return Sym(m.fresh("text", str))


def convert(m: Machine, value: Value, conversion: str = "s") -> Value:
    """`str`, `repr` or `ascii`, none of which raises on any value that a program can hold."""

    def of(option: Value) -> Value:
        kind = type_of(option)
        if type(option) is Sym and kind is bool:
            return value_of(ite(option.term, const("True"), const("False")))
        if type(option) is Sym and kind is int:
            return value_of(strings.digits(option.term))
        if kind is str and conversion == "s":
            return option
        if is_untyped(option) and conversion == "s":
            return value_of(untyped.shown(m, option.term))
        if kind is string.Template:  # whose text has its address in memory
            return some_text(m)
        if opaque.is_opaque(option) and opaque.known(option) is None and conversion == "s":
            written = _opaque_text(option)
            if kind in (date, Decimal):
                m.written_from[written] = option
            return value_of(written)
        try:
            return fold(m, _CONVERSIONS[conversion], native(m, option))
        except NotKnown:
            return some_text(m)

    return m.cases(value, of)


def _opaque_text(value: Record) -> Term:
    if value.tag in (date, datetime):
        return datetimes.iso(value, " ")
    handle = opaque.determining(value)
    return handle if value.tag is PurePosixPath else _showing(value.tag)(handle)


@cached
def _showing(kind: Tag) -> Function:
    alphabet = "0123456789+-.EInfityNas".__contains__ if kind is Decimal else None
    return Function("shown", str, alphabet=alphabet)


def formatted(m: Machine, value: Value, spec: Value) -> Value:
    def of(option: Value, its_spec: Value) -> Value:
        if type(its_spec) is str and not its_spec and not isinstance(option, Enum):
            return convert(m, option)
        written = m.exactly_or(lambda: _formatted(m, option, its_spec), lambda: _any_format(m))
        # Only a plain format, since "{:.0%}" or "{:x}" would not read as the number that it is.
        is_plain = type(its_spec) is str and re.fullmatch(r",?(d|\.\d+f)?", its_spec)
        if is_plain and type(written) is Sym and type_of(option) in (int, float, Decimal):
            m.written_from[written.term] = option
        return written

    return m.each_case([value, spec], of)


def _any_format(m: Machine) -> Value:
    m.may_raise("the value may not suit the format")
    return some_text(m)


def _formatted(m: Machine, value: Value, spec: Value) -> Value:
    if type(spec) is not str:
        m.refuse("a format that depends on a tool's answer", "Write the width as a constant.")
    parsed, kind = _SPEC.fullmatch(spec), type_of(value)
    is_date = kind in (date, datetime)
    if is_date and (written := datetimes.formatted(as_record(value), spec)) is not None:
        return value_of(written)
    if isinstance(value, Enum) and not spec:
        with suppress(NotKnown):
            return format(native(m, value))
        return some_text(m)
    if parsed and kind in (Decimal, float) and type(value) is Record:
        return _odd_number(m, value, parsed)
    if parsed is None or parsed["type"] in ("c", "n") or kind not in (*NUMBERS, str):
        m.refuse(f"the format {spec!r} on {describe(value)}", "Format a number or a string.")
    width, precision = int(parsed["width"] or 0), parsed["precision"]
    check_size(width + int(precision or 0), MOST_CHARACTERS)
    if type(value) is not Sym:
        return fold(m, format, value, spec)
    fold(m, format, value.term.sort(), spec)  # raises if the format does not suit the type
    if kind is int and re.fullmatch("0[1-9]d?", spec):
        return Sym(strings.zero_filled(width)(value.term))
    fill = parsed["fill"] or parsed["zero"] or " "
    if kind is str:
        body = value.term
        if precision is not None:
            body = strings.substring(body, ZERO, least(text.length(body), const(int(precision))))
    else:
        body = _number(m, value, parsed)
    if width and parsed["group"] and fill == "0":
        return some_text(m)  # the zeros are grouped too, so the width is not exact
    if width and kind is not str:
        return Sym(strings.padding(m.node, fill)(body, const(width)))
    return Sym(strings.padding(spec, fill)(body, const(width)) if width else body)


def _odd_number(m: Machine, value: Record, parsed: re.Match[str]) -> Value:
    """A Decimal, or a float that is not finite."""
    if parsed["type"] in ("c", "n") or len(parsed["width"] + (parsed["precision"] or "")) > 4:
        m.refuse("this format")
    fold(m, format, real_type(value)(), parsed[0])  # raises if the format does not suit the type
    known = opaque.known(value) if value.tag is Decimal else None
    if value.tag is Decimal and known is None and heap.SIGNALLING in m.hazards:
        m.may_raise("the Decimal may be too long to write out", ValueError)
    return some_text(m) if known is None else format(known, parsed[0])


def _number(m: Machine, value: Sym, parsed: re.Match[str]) -> Term:
    """The number as text, before padding."""
    style, whole = parsed["type"] or "", type_of(value) is not float
    if style and style in "eEfFgG%":
        to_float(m, value)
    result = m.fresh("number", str)
    if parsed["width"] and (parsed["align"] == "=" or parsed["zero"]) and style not in ("d", "f"):
        return result
    has_point = not whole or style not in ("", "d")
    alphabet = "0123456789+- " + ".%" * has_point + (parsed["group"] or "")
    if style in ("d", "f", "%") or (whole and not style):
        # Times a hundred, a float can reach infinity.
        result.data.alphabet = (alphabet + "inf" * (style == "%")).__contains__
    if style in ("d", "f") or (whole and not style):
        # Room for a sign, a carry, the point and what follows it.
        extra = 3 + int(parsed["precision"] or 6) if style == "f" else 1
        bound = strings.at_most_digits(result, number_of(value), extra, bool(parsed["group"]))
        result.data.know(bound, cost=1)
    return result


def fields_named(template: str) -> list[str]:
    """The keyword arguments that `format` would look for."""
    with suppress(ValueError):
        names = (name for _, name, _, _ in string.Formatter().parse(template))
        return [name for name in names if name and name.isidentifier()]
    return []


def format_method(
    m: Machine, template: Value, args: tuple[Value, ...], kwargs: dict[str, Value]
) -> Value:
    hint = "Use an f-string."
    if type(template) is not str:
        # Its fields could name attributes.
        m.refuse("`format` on a string that depends on a tool's answer", "Use `string.Template`.")
    try:
        fields = list(string.Formatter().parse(template))
    except ValueError:
        m.refuse("a malformed format string", hint)
    names = [name for _, name, _, _ in fields if name is not None]
    if "" in names and any(map(str.isdigit, names)):
        m.refuse("mixing `{}` with `{0}`", hint)
    given = {name: value for name, value in kwargs.items() if name.isidentifier()}
    given |= {str(index): value for index, value in enumerate(args)}
    automatic, parts = iter(range(len(names))), list[Value]()
    for literal, name, spec, conversion in fields:
        parts.append(literal)
        if name is not None:
            key = name or str(next(automatic))
            if key not in given or "{" in (spec or "") or conversion not in (None, *_CONVERSIONS):
                m.refuse(f"the field {{{name}}} in `format`", hint)
            value = convert(m, given[key], conversion) if conversion else given[key]
            parts.append(formatted(m, value, spec))
    return join_text(parts)


def percent(m: Machine, template: Value, operand: Value) -> Value:
    def coarsely() -> Value:
        refuse_hidden_effects(m, "`%` on a string", operand)
        return _any_format(m)

    return m.exactly_or(lambda: _percent(m, template, operand), coarsely)


def _percent(m: Machine, template: Value, operand: Value) -> Value:
    if is_untyped(operand) and heap.RICH in m.hazards:
        m.refuse("`%` with what may be a tuple")
    source = template if type(template) is str else ""
    fields = list(_PERCENT.finditer(source))
    wanted = [field for field in fields if not field["percent"]]
    values = list(operand) if type(operand) is tuple else [operand]
    understood = all(field[0] != "%" for field in fields) and len(values) == len(wanted)
    if not fields or not understood or (type_of(operand) is tuple and type(operand) is not tuple):
        m.refuse("this use of `%` on a string", "Use an f-string.")
    parts, done = list[Value](), 0
    for field in fields:
        parts.append(source[done : field.start()])
        done = field.end()
        if field["spec"]:
            kinds = (int,) if field["spec"].endswith("d") else (int, float)
            if type_of(values[0]) not in kinds:
                refuse_hidden_effects(m, "`%` on a string", values.pop(0))
                parts.append(_any_format(m))
            else:
                parts.append(formatted(m, values.pop(0), field["spec"]))
        else:
            parts.append(
                "%" if field["percent"] else convert(m, values.pop(0), field["conversion"])
            )
    return join_text([*parts, source[done:]])
