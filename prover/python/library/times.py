"""Exact models for the few functions of time that guarantees can rest on."""

import ast
import datetime as dates
import functools
import time
import zoneinfo
from datetime import date, datetime, timedelta, timezone
from importlib import resources

from prover.logic.terms import Term, between, const, floor_div, ite
from prover.python import datetimes, numbers, opaque
from prover.python.accessors import (
    as_record,
    has_tag,
    is_scalar,
    number_of,
    real_type,
    type_of,
    value_of,
)
from prover.python.library.registry import attribute, method, models
from prover.python.machine import Machine
from prover.python.native import fold
from prover.python.values import UNBOUND, Record, Sym, Value

_UNITS = ("days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks")


@models(timedelta)
def _timedelta(m: Machine, /, *args: Value, **named: Value) -> Value:
    amounts = dict(zip(_UNITS, args, strict=False)) | named
    is_plain = len(amounts) == len(args) + len(named) and amounts.keys() <= set(_UNITS)
    kinds = set(map(type_of, amounts.values()))
    if not is_plain or kinds != {int} or Sym not in map(type, amounts.values()):
        m.refuse("these amounts")
    return datetimes.from_units(m, {name: number_of(each) for name, each in amounts.items()})


@attribute(timedelta, "days")
def _days(m: Machine, span: Record, /) -> Value:
    return value_of(floor_div(opaque.parts(span)[0], const(opaque.DAY)))


@method(timedelta, "total_seconds")
def _total_seconds(m: Machine, span: Record, /) -> Value:
    if (known := opaque.known(span)) is not None:
        return float(known.total_seconds())
    return numbers.calculate(m, ast.Div, span.fields[1], 10**6)


@models(datetime.now)
def _now(m: Machine, tz: Value = None) -> Record:
    zones = {type(None): opaque.NAIVE, timezone: opaque.FIXED_OFFSET, zoneinfo.ZoneInfo: None}
    if type_of(tz) not in zones:
        m.refuse("this zone")
    now = opaque.some(datetime, m.fresh, zones[real_type(tz)])
    if type_of(tz) is zoneinfo.ZoneInfo:
        zone = opaque.parts(now)[0]
        zone.data.know(zone > opaque.FIXED_OFFSET)
    return now


@method(datetime, "date")
def _date(m: Machine, when: Record, /) -> Value:
    if opaque.known(when) is not None:
        m.refuse("what can be folded")
    return opaque.remade(date, m.fresh, floor_div(opaque.parts(when)[1], const(opaque.DAY)) + 1)


@models(datetime.combine)
def _combine(m: Machine, day: Value, at: Value, /, tzinfo: Value = None) -> Value:
    known = opaque.known(at) if has_tag(at, dates.time) else None
    if not has_tag(day, date) or known is None or known.tzinfo:
        m.refuse("this date or time")
    midnight = (opaque.parts(day)[0] - 1) * opaque.DAY
    return _in_zone(m, midnight + _since_midnight(known), tzinfo)


@method(datetime, "replace")
def _replace(m: Machine, when: Record, /, *, tzinfo: Value = UNBOUND, **fields: Value) -> Value:
    """Where the whole time of day is set, or none of it."""
    zone, clock, offset = opaque.parts(when)
    if opaque.known(when) is not None or not all(type(each) is int for each in fields.values()):
        m.refuse("these fields")
    if fields:
        if fields.keys() != {"hour", "minute", "second", "microsecond"}:
            m.refuse("these fields")
        at = opaque.known(as_record(fold(m, dates.time, **fields)))
        clock = floor_div(clock, const(opaque.DAY)) * opaque.DAY + _since_midnight(at)
    if tzinfo is not UNBOUND:
        return _in_zone(m, clock, tzinfo)
    offset = ite(zone <= opaque.FIXED_OFFSET, offset, opaque.parts(_now(m))[2])
    return opaque.remade(datetime, m.fresh, zone, clock, offset)


def _since_midnight(at: dates.time) -> int:
    return (datetime.combine(date.min, at) - datetime.min) // opaque.MICROSECOND


def _in_zone(m: Machine, clock: Term, tz: Value) -> Value:
    zone, _, offset = opaque.parts(_now(m, tz))
    if has_tag(tz, timezone) and (known := opaque.known(tz)) is not None:
        offset = const(known.utcoffset(None) // opaque.MICROSECOND)
    return opaque.remade(datetime, m.fresh, zone, clock, offset)


@method((date, datetime), "isoformat")
def _isoformat(m: Machine, when: Record, /) -> Value:
    known = opaque.known(when)
    return value_of(datetimes.iso(when)) if known is None else known.isoformat()


@method((date, datetime), "strftime")
def _strftime(m: Machine, when: Record, format: Value) -> Value:
    if type(format) is not str or (written := datetimes.formatted(when, format)) is None:
        m.refuse("this format")
    return value_of(written)


@functools.cache
def _zone_names() -> frozenset[str]:
    return frozenset(resources.files("tzdata").joinpath("zones").read_text().split())


@models(zoneinfo.ZoneInfo)
def _zone(m: Machine, key: Value) -> Value:
    if type(key) is not str or key not in _zone_names():
        m.refuse("this zone")
    return opaque.some(zoneinfo.ZoneInfo, m.fresh)


@models(time.sleep)
def _sleep(m: Machine, seconds: Value, /) -> None:
    if type_of(seconds) not in (int, float) or not is_scalar(seconds):
        m.refuse("this delay")
    m.may_raise("the delay may be negative or huge", when=~between(0, number_of(seconds), 10**6))
