"""What a call of a function in the `table` does: little, since nearly all of it is forgotten."""

import io
import itertools
import types
import typing
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from enum import Enum
from string import Template
from typing import Any

from prover.logic import text
from prover.logic.terms import Function, Term, between, cached
from prover.python import heap, opaque, untyped
from prover.python.accessors import (
    as_record,
    is_scalar,
    not_finite,
    options,
    samples,
    site_of,
    term_of,
    type_of,
)
from prover.python.containers import inside, new, release
from prover.python.iteration import collect, iterate, listed
from prover.python.library import table_rows
from prover.python.library.table_rows import Listed, PlainWriter
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import NotKnown, fold, native
from prover.python.purity import refuse_hidden_effects
from prover.python.state import SomeError
from prover.python.values import EMPTY, VIEWS, Record, Stream, Sym, Value

_MOST_FOLDED = 10_000  # a larger number or a longer text could make work that is huge


def call(m: Machine, row: Listed, name: str, args: list[Value], kwargs: dict[str, Value]) -> Value:
    """For a method or a property, the receiver is the first argument."""
    if row.keywords is not None and (extra := kwargs.keys() - set(row.keywords)):
        m.refuse(f"`{name}` with `{min(extra)}`", "Leave that out.")
    for key in kwargs.keys() & {"parse_float", "parse_int"}:
        if not any(kwargs[key] is each for each in (Decimal, float, int, str, None)):
            m.refuse(f"this `{key}`", "Pass Decimal, float, int or str.")
    has_receiver = isinstance(row.owner, type) and row.form != "classmethod"
    if row.drains and args[has_receiver:]:  # a generator in any later place is refused below
        args = list(args)
        args[has_receiver] = m.cases(args[has_receiver], lambda option: _drained(m, name, option))
    refuse_hidden_effects(
        m, f"`{name}`", *args[has_receiver and type(args[0]) is Stream :], *kwargs.values()
    )
    given = (option for each in (*args, *kwargs.values()) for _, option in options(each))
    if str in _parts(row.gives) and any(
        isinstance(option, Enum) and isinstance(option, str) for option in given
    ):
        m.refuse(f"`{name}` of a member of an enum", "Pass its `.value`.")  # it may be given back
    if not row.of_text:
        return _call(m, row, name, args, kwargs, has_receiver)

    def by_variant(*variants: Value) -> Value:
        if variants and all(_is_text(each, row.of_tuple or has_receiver) for each in variants):
            return _call(m, row, name, list(variants), kwargs, has_receiver)
        m.may_raise(f"`{name}` may not take this")
        release(m, *variants, *kwargs.values())
        return _some(m, table_rows.RICH, m.fresh)

    opened = [m.cases(each, lambda option: untyped.opened(m, option, str)) for each in args]
    return m.each_case(opened, by_variant)


def _call(
    m: Machine, row: Listed, name: str, args: list[Value], kwargs: dict[str, Value], bound: bool
) -> Value:
    if row.folds:
        with suppress(NotKnown):
            known = [_small(m, each) for each in args]
            named = {key: _small(m, each) for key, each in kwargs.items()}
            real = getattr(row.owner, name)
            return fold(m, real.__get__ if row.form == "property" else real, *known, **named)
    if row.owner is io.StringIO and name == "seek" and not all(_is_zero(at) for at in args[1:2]):
        m.hazards.add(heap.CLOSED)  # or as good as: far enough along, nothing can be written
    may_be_closed = row.owner in (io.StringIO, PlainWriter) and heap.CLOSED in m.hazards
    is_expected = not kwargs and not may_be_closed and _matches(row.given, args[bound:])
    for error in row.raises if is_expected else [SomeError]:
        m.may_raise(f"`{name}` may fail on what it is given", error)
    if any(part is table_rows.ALIKE for part in _parts(row.gives)):
        for each in (*args, *kwargs.values()):
            m.cases(each, lambda option: release(m, *_items(m, option)))
    elif any(part in (table_rows.RICH, dict) for part in _parts(row.gives)) and not row.of_text:
        data = (each for key, each in kwargs.items() if not key.startswith("parse_"))
        release(m, *args[bound:], *data)
    if row.gives is dict and not row.of_text:
        m.hazards.add(heap.ODD_KEYS)
    return _some(m, row.gives, _symbols(m, row, name, args, kwargs))


def _is_zero(value: Value) -> bool:
    return type(value) is int and not value


def _drained(m: Machine, name: str, value: Value) -> Value:
    if type(value) is not Stream:
        return value

    def take(item: Value, keep: Callable[[Value], object]) -> None:
        refuse_hidden_effects(m, f"`{name}`", (item,))  # as it is now, which is when it is used
        keep(item)
        m.may_raise(f"`{name}` may fail on what it is given")

    m.may_raise(f"`{name}` may fail on what it is given")
    return new(m, list, collect(m, lambda keep: iterate(m, value)(lambda item: take(item, keep))))


def _items(m: Machine, value: Value) -> list[Value]:
    """What a function could pick out of this argument."""
    if type_of(value) in VIEWS:
        return list(samples(listed(m, value) or EMPTY))
    if type_of(value) is range:
        return []
    return inside(m, value) if type_of(value) is tuple or site_of(value) else [value]


def _is_text(value: Value, or_tuple: bool = False) -> bool:
    if or_tuple and type_of(value) is tuple and not site_of(value):
        return all(map(_is_text, value if type(value) is tuple else as_record(value).fields))
    return type_of(value) is str


def _matches(given: tuple[Any, ...] | None, args: list[Value]) -> bool:
    if given is None or len(given) != len(args):
        return False
    return all(
        type_of(option) in (kinds if type(kinds) is tuple else (kinds,))
        for kinds, value in zip(given, args, strict=True)
        for _, option in options(value)
    )


def _small(m: Machine, value: Value) -> Any:
    known = native(m, value)
    size = len(known) if type(known) is str else abs(known) if type(known) in (int, float) else 0
    if not size <= _MOST_FOLDED or type(known) in (list, tuple, dict):
        raise NotKnown
    return known


def _symbols(
    m: Machine, row: Listed, name: str, args: list[Value], kwargs: dict[str, Value]
) -> opaque.Symbols:
    """Where every argument is a single term, the result is a function of all of them."""
    values = [*args, *kwargs.values()]
    is_new = any(part in (table_rows.ALIKE, table_rows.RICH) for part in _parts(row.gives))
    is_new |= Template in map(type_of, values[row.owner is Template :])  # its text is its address
    if row.varies or is_new or not all(map(_is_determined, values)):
        return m.fresh
    terms = [
        opaque.determining(each) if opaque.is_opaque(each) else term_of(each)
        for each in values
        if each is not None
    ]
    key, count = (row.owner, name, *map(type_of, values), *kwargs), itertools.count()

    def symbol(_: str, sort: type, **limits: Any) -> Term:
        return _shared((key, next(count)), name, sort, **limits)(*terms)

    return symbol


def _is_determined(value: Value) -> bool:
    """A float is not: 0.0 and -0.0 are one term."""
    is_plain = is_scalar(value) and type_of(value) in (bool, int, str)
    return value is None or is_plain or opaque.is_opaque(value)


@cached
def _shared(_: object, name: str, sort: type, **limits: Any) -> Function:
    return Function(name, sort, **limits)


def _parts(gives: Any) -> Iterator[Any]:
    yield typing.get_origin(gives) or gives
    for part in typing.get_args(gives):
        yield from _parts(part)


def _some(m: Machine, gives: Any, symbol: opaque.Symbols) -> Value:
    kind, inner = typing.get_origin(gives) or gives, typing.get_args(gives)
    match gives:
        case table_rows.Whole(low, high):
            return Sym(symbol("whole", int, low=low, high=high))
        case table_rows.Text(alphabet, shortest, longest):
            made = m.fresh("text", str)
            made.data.alphabet = alphabet.__contains__
            made.data.know(between(shortest, text.length(made), longest + 1))
            return Sym(made)
        case table_rows.Named(named, field):
            return Record(named, tuple(_some(m, field, symbol) for _ in named._fields))
        case table_rows.ALIKE | table_rows.RICH:
            m.hazards.update([heap.RICH] * (gives is table_rows.RICH))
            return Sym(symbol("forgotten", object))
        case table_rows.NAIVE_TIME:
            return opaque.some(datetime, symbol, zone=opaque.NAIVE)
        case table_rows.FINITE:
            return Sym(symbol("float", float, low=-heap.LARGEST_FLOAT, high=heap.LARGEST_FLOAT))
    if kind in (None, types.NoneType):
        return None
    if kind in (bool, int, str):
        return Sym(symbol("result", kind))
    if kind is float:
        odd = not_finite(symbol("sign", int, low=-1, high=1))
        return choose(symbol("is finite", bool), _some(m, table_rows.FINITE, symbol), odd)
    if kind in (types.UnionType, typing.Union):
        result = _some(m, inner[-1], symbol)
        for member in inner[:-1]:
            result = choose(symbol("is", bool), _some(m, member, symbol), result)
        return result
    if kind is list or inner[-1:] == (...,):

        def item(at: Term) -> Value:
            return _some(m, inner[0], lambda *a, **k: m.fresh(*a[:2], at, *a[2:], **k))

        return new(m, kind, heap.any_items(m, item))
    if kind is tuple:
        return tuple(_some(m, each, symbol) for each in inner)
    if kind is dict:
        return heap.collection(dict, heap.fresh(m, heap.DICT))
    return opaque.some(kind, symbol) if kind in opaque.IMMUTABLE_AND_TEMPLATE else Record(kind, ())
