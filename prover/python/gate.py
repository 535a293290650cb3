"""An argument, as the gate hands it to a tool. This mirrors `clauz3._types.kinds.conform`.

Everything here only builds terms, so it can be used on the items of any list.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from enum import Enum
from typing import Any

from clauz3._types.kinds import ANYTHING, SCALARS, Kind, conform, kind_of
from clauz3._types.rows import Row, is_enum, is_schema
from prover.logic import text
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    any_of,
    cached,
    const,
    eq,
    ite,
    least,
    magnitude,
    real,
)
from prover.python import dicts, heap, opaque
from prover.python.accessors import (
    as_record,
    first_of,
    has_tag,
    is_scalar,
    is_untyped,
    options,
    origin_of,
    second_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.containers import DICTS, contents, fixed_copy, resolved
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.sequences import every_item, mapped
from prover.python.values import UNKNOWN, Marker, Record, Seq, Sym, Value


@dataclass(frozen=True)
class Conformed:
    """The gate certainly refuses unless `allowed`, and certainly accepts if `certain` holds too."""

    allowed: Term
    value: Value = UNKNOWN
    certain: Term = TRUE


_REFUSED = Conformed(FALSE)
_ORDER_FREE = ("float", "None")  # kinds whose position in a union cannot change the result


@dataclass(frozen=True)
class Gate:
    m: Machine
    schema: type[Row] | None  # the row class that the call passes
    converts: bool = True

    def conform(self, kind: Kind, value: Value) -> Conformed:
        return _any((guard, self._option(kind, option)) for guard, option in options(value))

    def _option(self, kind: Kind, value: Value) -> Conformed:
        if isinstance(value, Marker):  # an unknown value, which could be anything
            return Conformed(TRUE, UNKNOWN, FALSE)
        wanted = (each.schema for each in (kind, *kind.args))
        if isinstance(value, Enum) and type(value) not in wanted:
            # `wire` sends a member of an unsupported enum as its plain value.
            value = unmixed(value) if self.converts or not is_enum(type(value)) else value
        if kind.name == "union":
            return self._union(kind, value)
        if is_untyped(value):
            return self._untyped(kind, value)
        own = type_of(value)
        match kind.name:
            case "None" if value is None:
                return Conformed(TRUE, None)
            case "bool" | "int" | "str" | "float" if own is SCALARS[kind.name] and is_scalar(value):
                return Conformed(TRUE, value)
            case "float" if own is int and self.converts:
                number = term_of(value)
                small = type(value) is int and abs(value) <= 2**53
                converted = float(number.data) if small else Sym(real(number), origin_of(value))
                return Conformed(magnitude(number) <= 2**53, converted)
            case "date" | "datetime" if own is SCALARS[kind.name]:
                return Conformed(TRUE, _datetime(value) if has_tag(value, datetime) else value)
            case "Decimal" if own is Decimal or (own is int and self.converts):
                return _decimal(value)
            case "literal":
                return Conformed(any_of(_is(value, each) for each in kind.values), value)
            case "enum" if own is kind.schema:
                return Conformed(TRUE, value)
            case "enum" if self.converts:
                return _any((_is(value, each.value), Conformed(TRUE, each)) for each in kind.schema)
            case "list" if own is list:
                return self._collection(list, contents(self.m, value), kind.args[0])
            case "dict" if own in DICTS:
                return self._dict(kind, value)
            case "row" if is_schema(own) and (kind.schema or self.schema or own) is own:
                inner = replace(self, schema=None)
                fields = list(map(inner.conform, own.__kinds__.values(), as_record(value).fields))
                return _all(fields, Record(own, tuple(each.value for each in fields)))
            case "schema" if is_schema(value):
                return Conformed(TRUE, value)
            case "object" if (
                value is None or is_schema(own) or own in (list, *DICTS, *SCALARS.values())
            ):
                own_kind = kind_of(dict if own in DICTS else own)
                return replace(self, schema=None)._option(own_kind, value)
        return _REFUSED

    def _union(self, kind: Kind, value: Value) -> Conformed:
        members = sorted(kind.args, key=lambda member: member.name == "float")
        attempts = [replace(self, converts=False)._option(member, value) for member in members]
        if self.converts:
            converted = [self._option(member, value) for member in members]
            pairs = zip(members, converted, strict=True)
            takers = [own for own, each in pairs if each.allowed is not FALSE]
            if sum(own.name not in _ORDER_FREE for own in takers) > 1:
                # The first member that fits wins, but `wire` may reorder the members.
                converted = [replace(each, value=UNKNOWN) for each in converted]
            attempts += converted
        able = {
            members[at % len(members)]
            for at, each in enumerate(attempts)
            if each.allowed is not FALSE
        }
        tried, none_yet = [], TRUE
        for found in attempts:
            takes = none_yet & found.allowed
            if len(able - {Kind("None")}) > 1:
                # If this member might refuse it, a later one might convert it differently.
                found = found if found.certain is TRUE else replace(found, value=UNKNOWN)
            tried.append((takes, found))
            none_yet &= ~found.allowed
        return _any(tried)

    def _collection(self, own: type, seq: Seq, kind: Kind) -> Conformed:
        def conformed(item: Value) -> Conformed:
            if own is list:
                return self.conform(kind, item)
            key, value = (
                self.conform(Kind("str"), first_of(item)),
                self.conform(kind, second_of(item)),
            )
            return _all([key, value], dicts.entry(key.value, value.value))

        copied = mapped(seq, lambda item: conformed(item).value)
        return Conformed(
            every_item(seq, lambda item: conformed(item).allowed),
            fixed_copy(own, copied),
            every_item(seq, lambda item: conformed(item).certain),
        )

    def _dict(self, kind: Kind, value: Value) -> Conformed:
        thing = heap.identity(resolved(self.m, value))
        if thing is not None and kind.args[0] == ANYTHING:
            copy = self._untyped(ANYTHING, Sym(thing))
            table = heap.collection(dict, copy.value.term) if is_untyped(copy.value) else UNKNOWN
            return replace(copy, value=table)
        return self._collection(dict, dicts.items(self.m, value), kind.args[0])

    def _untyped(self, kind: Kind, value: Sym) -> Conformed:
        m, thing = self.m, value.term
        if kind.name == "object":
            # Contracts read the heap's first state, so changed data needs a new identity.
            is_plain = heap.is_a(thing, heap.NONE, heap.BOOL, heap.INT, heap.FLOAT, heap.STR)
            same = heap.is_unchanged(m) and heap.MOVES not in m.hazards
            copy = thing if same else ite(is_plain, thing, _copying(m.calls_made)(*m.turns, thing))
            origin = value.origin if same else ite(is_plain, value.origin, ZERO)
            result = UNKNOWN if heap.RICH in m.hazards else Sym(copy, origin)
            return Conformed(~heap.is_a(thing, heap.NOT_FINITE), result, is_plain)
        views = {
            heap.NONE: None,
            heap.BOOL: Sym(heap.WHOLE(thing) > 0, value.origin),
            heap.INT: Sym(heap.WHOLE(thing), value.origin),
            heap.FLOAT: Sym(heap.REAL(thing), value.origin),
            heap.STR: Sym(heap.TEXT(thing), value.origin),
            heap.LIST: heap.collection(list, thing),
            heap.DICT: heap.collection(dict, thing),
        }
        found = [
            (m.settle(heap.is_a(thing, tag)), self._option(kind, view))
            for tag, view in views.items()
        ]
        if kind.name in ("date", "datetime", "Decimal", "row", "enum"):
            found.append((heap.is_other(m, thing), Conformed(TRUE, UNKNOWN, FALSE)))
        return _any(found)


@cached
def _copying(_: object) -> Function:
    return Function("copy", object)


def _any(cases: Iterable[tuple[Term, Conformed]]) -> Conformed:
    """Combine alternative results. At most one of their guards may hold."""
    kept = [(guard, each) for guard, each in cases if guard & each.allowed is not FALSE]
    if not kept:
        return _REFUSED
    return Conformed(
        any_of(guard & each.allowed for guard, each in kept),
        choice(
            (guard & own, option) for guard, each in kept for own, option in options(each.value)
        ),
        all_of(~guard | each.certain for guard, each in kept),
    )


def _all(parts: list[Conformed], value: Value) -> Conformed:
    return Conformed(all_of(p.allowed for p in parts), value, all_of(p.certain for p in parts))


def _is(value: Value, literal: Any) -> Term:
    if type_of(value) is not type(literal):
        return FALSE
    if literal is None:
        return TRUE
    return (text.same if type(literal) is str else eq)(term_of(value), const(literal))


def _datetime(value: Record) -> Value:
    """The datetime that the tool gets: a new value, with a fixed offset in place of its zone."""
    if (known := opaque.known(value)) is not None:
        return opaque.of(conform(Kind("datetime"), known))
    handle, (zone, *_) = value.fields[0], opaque.parts(value)
    crossed = Sym(_spelling("a datetime that has crossed")(term_of(handle)), origin_of(handle))
    zone = least(zone, const(opaque.FIXED_OFFSET))
    return Record(datetime, (crossed, value_of(zone), *value.fields[2:]))


def _decimal(value: Value) -> Conformed:
    if type_of(value) is int:
        number = term_of(value)
        known = opaque.of(Decimal(value)) if type(value) is int else None
        handle = Sym(_spelling("an int as a Decimal")(number), origin_of(value))
        value = known or Record(Decimal, (handle, Sym(real(number)), True, True))
    amount, finite, coarse = opaque.parts(value := as_record(value))
    is_modest = coarse & (magnitude(amount) < opaque.LARGEST_DECIMAL)
    in_range = TRUE if opaque.known(value) is not None else is_modest
    return Conformed(finite, Record(Decimal, (*value.fields[:2], True, value_of(coarse))), in_range)


@cached
def _spelling(name: str) -> Function:
    return Function(name, str)
