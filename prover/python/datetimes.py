"""Dates, times and durations: their arithmetic, and what their text can hold."""

import ast
import re
import string
from datetime import date, datetime, timedelta

from prover.logic import terms, text
from prover.logic.terms import Function, Term, between, cached, const, eq, implies, ite
from prover.python import opaque
from prover.python.accessors import as_record, has_tag, number_of, type_of
from prover.python.machine import Machine
from prover.python.opaque import DAY, LAST_DAY
from prover.python.values import Record, Value

KINDS = (date, datetime, timedelta)
_NUMBERED = dict.fromkeys("HIMSUVWdmy", (2, 2)) | {"Y": (1, 4), "G": (1, 4), "j": (3, 3)}
_NAMED = {"a": (3, 3), "b": (3, 3), "p": (2, 2), "A": (6, 9), "B": (3, 9)}


def calculate(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Record | None:
    """None for an operation that has no exact model."""
    left_type, right_type = type_of(left), type_of(right)
    if op is ast.Sub and left_type is right_type:
        left, right = as_record(left), as_record(right)
        m.raise_if(opaque.is_mixed(left, right), TypeError, "only one time may have a zone")
        return _duration(m, opaque.difference(left, right))
    if op is ast.Add and left_type is timedelta and right_type in (date, datetime):
        return calculate(m, op, right, left)
    if op in (ast.Add, ast.Sub) and left_type in KINDS and has_tag(right, timedelta):
        return _shifted(m, as_record(left), opaque.parts(right)[0], 1 if op is ast.Add else -1)
    if op is ast.Mult and {left_type, right_type} == {timedelta, int}:
        span, count = (left, right) if left_type is timedelta else (right, left)
        return _duration(m, opaque.parts(as_record(span))[0] * number_of(count))
    return None


def _duration(m: Machine, length: Term) -> Record:
    fits = between(opaque.SHORTEST, length, opaque.LONGEST + 1)
    m.raise_if(~fits, OverflowError, "the duration may be too long")
    return opaque.remade(timedelta, m.fresh, length)


def from_units(m: Machine, amounts: dict[str, Term]) -> Record:
    """`timedelta`, given whole numbers."""
    unit = {name: timedelta(**{name: 1}) // opaque.MICROSECOND for name in amounts}
    return _duration(m, terms.total(amount * unit[name] for name, amount in amounts.items()))


def _shifted(m: Machine, start: Record, length: Term, sign: int) -> Record:
    if start.tag is timedelta:
        return _duration(m, opaque.parts(start)[0] + length * sign)
    if start.tag is date:  # which takes only the whole days
        day = opaque.parts(start)[0] + terms.floor_div(length, const(DAY)) * sign
        m.raise_if(~between(1, day, LAST_DAY + 1), OverflowError, "the date may be out of range")
        return opaque.remade(date, m.fresh, day)
    zone, clock, offset = opaque.parts(start)
    clock += length * sign
    m.raise_if(~between(0, clock, LAST_DAY * DAY), OverflowError, "the date may be out of range")
    offset = ite(zone <= opaque.FIXED_OFFSET, offset, m.fresh("offset", int, low=-DAY, high=DAY))
    return opaque.remade(datetime, m.fresh, zone, clock, offset)


@cached
def _spelling(name: object, alphabet: str, shortest: int, longest: int) -> Function:
    def rule(own: Term, *_: Term) -> Term:
        return between(shortest, text.length(own), longest + 1)

    return Function("spelt", str, rule=rule, alphabet=alphabet.__contains__)


@cached
def _iso(kind: type, separator: str) -> Function:
    """Of a handle and a date's ordinal or a datetime's clock, which the text gives away."""
    alphabet, shortest, longest = ("-", 10, 10) if kind is date else (f"-+:.{separator}", 19, 42)
    spelling = _spelling(kind, string.digits + alphabet, shortest, longest)
    read_back, sized = Function("read back", int), spelling.rule
    assert sized is not None
    spelling.rule = lambda own, *args: (
        sized(own) & implies(between(0, args[-1], LAST_DAY * DAY), eq(read_back(own), args[-1]))
    )
    return spelling


def iso(value: Record, separator: str = "T") -> Term:
    if value.tag is date:
        return _iso(date, "")(opaque.determining(value))
    return _iso(datetime, separator)(opaque.determining(value), opaque.parts(value)[1])


def formatted(value: Record, template: str) -> Term | None:
    """`strftime`, if the template has only the plainest codes, which never raise."""
    if not template.isascii() or not template.isprintable():
        return None
    known, parts = opaque.known(value), []
    for code, literal in re.findall("%(.?)|([^%]+)", template):
        if not literal and code not in (*_NUMBERED, *_NAMED):
            return None
        if literal or known is not None:
            parts.append(const(literal or known.strftime(f"%{code}")))
        else:
            alphabet = string.digits if code in _NUMBERED else string.ascii_letters
            spelling = _spelling((value.tag, code), alphabet, *(_NUMBERED | _NAMED)[code])
            parts.append(spelling(opaque.determining(value)))
    return text.concat(parts)
