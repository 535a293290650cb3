"""Values of the standard library's classes: dates, Decimals, paths, bytes and the like.

Each is a record under its class. Its first field is a *handle*, a string that stands for the value:
if that is a constant, the value is known. Dates, durations and Decimals have further fields, for
their order and arithmetic. A value that can change, such as a StringIO, has no fields at all, since
nothing is ever assumed about what it holds.
"""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePosixPath
from string import Template
from typing import Any, TypeGuard
from zoneinfo import ZoneInfo

from clauz3._types.kinds import MOST_PLACES
from prover.logic import text
from prover.logic.terms import FALSE, TRUE, ZERO, Function, Term, cached, const, eq, ite
from prover.python.accessors import term_of, value_of
from prover.python.values import Record, Sym, Tag, Value

Symbols = Callable[..., Term]  # like `Machine.fresh`
IMMUTABLE = (date, datetime, time, timedelta, timezone, ZoneInfo, Decimal, PurePosixPath, bytes)
IMMUTABLE_AND_TEMPLATE = (*IMMUTABLE, Template)

MICROSECOND = timedelta(microseconds=1)
DAY = timedelta(days=1) // MICROSECOND
LAST_DAY = date.max.toordinal()
SHORTEST, LONGEST = timedelta.min // MICROSECOND, timedelta.max // MICROSECOND
NAIVE, FIXED_OFFSET = 0, 1  # a datetime's zone. Any higher number is the identity of a ZoneInfo
LARGEST_DECIMAL = 10**1001  # that the gate lets through
_MOST_DIGITS = 100  # of a Decimal that is treated as known


def is_opaque(value: Value) -> TypeGuard[Record]:
    return type(value) is Record and value.tag in IMMUTABLE_AND_TEMPLATE


def some(kind: type, symbol: Symbols, zone: int | None = None, finite: bool = False) -> Record:
    """Any value of the class.

    A date has its ordinal, and a timedelta its microseconds. A datetime has its zone, the time on
    its clock and its offset. A Decimal has its amount, whether that is finite, and whether it is
    *coarse*: a multiple of 10**-MOST_PLACES.
    """
    fields: list[Value] = [Sym(symbol("handle", str))]
    if kind is date:
        fields.append(Sym(symbol("ordinal", int, low=1, high=LAST_DAY)))
    elif kind is timedelta:
        fields.append(Sym(symbol("duration", int, low=SHORTEST, high=LONGEST)))
    elif kind is datetime:
        fields.append(Sym(symbol("zone", int, low=0)) if zone is None else zone)
        fields.append(Sym(symbol("clock", int, low=0, high=LAST_DAY * DAY - 1)))
        fields.append(Sym(symbol("offset", int, low=-DAY, high=DAY)))
    elif kind is Decimal:
        limits = {"low": -LARGEST_DECIMAL, "high": LARGEST_DECIMAL} if finite else {}
        fields.append(Sym(symbol("amount", float, **limits)))
        fields += [finite or Sym(symbol("finite", bool)), Sym(symbol("coarse", bool))]
    return Record(kind, tuple(fields))


@cached
def _known() -> dict[str, Any]:
    return {}


def of(thing: Any) -> Record | None:
    """A real value as a record, unless it is one that should not be followed."""
    kind = type(thing)
    fields: tuple[Value, ...] = ()
    if kind is date:
        fields = (thing.toordinal(),)
    elif kind is timedelta:
        fields = (thing // MICROSECOND,)
    elif kind is datetime:
        clock = (thing.replace(tzinfo=None) - datetime.min) // MICROSECOND
        offset = (thing.utcoffset() or timedelta()) // MICROSECOND
        fields = (int(thing.tzinfo is not None), clock, offset)
    elif kind is Decimal:
        if not thing.is_finite() or max(abs(thing.adjusted()), len(str(thing))) > _MOST_DIGITS:
            return None
        amount = Fraction(thing)
        fields = (Sym(const(amount)), True, (amount * 10**MOST_PLACES).denominator == 1)
    # A named zone's rules are those of the sandbox's zone data, which may differ from ours.
    if isinstance(getattr(thing, "tzinfo", thing), ZoneInfo):
        return None
    handle = str(thing) if kind is PurePosixPath else repr(thing)
    if kind is not PurePosixPath:
        _known()[handle] = thing
    return Record(kind, (handle, *fields))


def known(value: Record) -> Any:
    """The real value, or None."""
    handle = value.fields[0]
    if type(handle) is not str:
        return None
    return PurePosixPath(handle) if value.tag is PurePosixPath else _known().get(handle)


def parts(value: Record) -> list[Term]:
    """The fields after the handle."""
    return [term_of(each) for each in value.fields[1:]]


def determining(value: Record) -> Term:
    """A term such that two values of one class which share it cannot be told apart."""
    return term_of(value.fields[value.tag in (date, timedelta)])


def remade(kind: type, symbol: Symbols, *fields: Term) -> Record:
    return Record(kind, (Sym(symbol("handle", str)), *map(value_of, fields)))


def difference(left: Record, right: Record) -> Term:
    """Of two dates, timedeltas or datetimes, in microseconds."""
    if left.tag is not datetime:
        return (parts(left)[0] - parts(right)[0]) * (DAY if left.tag is date else 1)
    (zone, clock, offset), (its_zone, its_clock, its_offset) = parts(left), parts(right)
    # Within one named zone, Python compares the clocks and ignores the offsets.
    by_clock = eq(zone, its_zone) & ~eq(zone, const(FIXED_OFFSET))
    return clock - its_clock - ite(by_clock, ZERO, offset - its_offset)


def is_mixed(left: Record, right: Record) -> Term:
    """That one is a naive datetime and the other is not."""
    if left.tag is not datetime:
        return FALSE
    return ~eq(parts(left)[0] <= NAIVE, parts(right)[0] <= NAIVE)


@cached
def _alike(kind: Tag) -> Function:
    return Function("alike", bool)


def equal(left: Record, right: Record) -> Term:
    """For two values of one class, other than Decimal."""
    handles = term_of(left.fields[0]), term_of(right.fields[0])
    if left.tag in (date, timedelta):
        return eq(difference(left, right), ZERO)
    if left.tag is PurePosixPath:
        return text.same(*handles)
    if known(left) is not None and known(right) is not None:
        return const(known(left) == known(right))
    otherwise = _alike(left.tag)(*handles)
    if left.tag is not datetime:
        return otherwise
    # Across zones, a time that a clock change makes ambiguous equals nothing.
    comparable = eq(parts(left)[0], parts(right)[0]) | otherwise
    return ~is_mixed(left, right) & eq(difference(left, right), ZERO) & comparable


def truth(value: Record) -> Term:
    if value.tag is timedelta:
        return ~eq(parts(value)[0], ZERO)
    if value.tag is Decimal:
        amount, finite, _ = parts(value)
        return ~finite | ~eq(amount, ZERO)
    if value.tag is bytes:
        return ~eq(term_of(value.fields[0]), const(repr(b"")))
    return TRUE
