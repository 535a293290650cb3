"""Asking what a value is, and taking it apart.

Narrow a `Value` with `type(value) is`, or a predicate such as `has_tag`. Where only the caller
knows what it is, use an accessor such as `as_record`, which raises WrongShape if that is false.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeGuard

from clauz3._types import kinds
from prover.logic.terms import TRUE, ZERO, Term, const, indicator
from prover.python.values import (
    SCALARS,
    Choice,
    Item,
    Record,
    Ref,
    Scalar,
    Seq,
    Site,
    Sym,
    Tag,
    Text,
    Value,
    WrongShape,
)


def is_scalar(value: Value) -> TypeGuard[Scalar]:
    if type(value) is float:
        return math.isfinite(value)
    return type(value) is Sym or type(value) in SCALARS


def is_text(value: Value) -> TypeGuard[Text]:
    return value.term.sort is str if type(value) is Sym else type(value) is str


def has_tag(value: Value, tag: Tag) -> TypeGuard[Record]:
    return type(value) is Record and value.tag is tag


def as_record(value: Value) -> Record:
    if type(value) is not Record:
        raise WrongShape(value, "a record")
    return value


def as_tuple(value: Value) -> tuple[Value, ...]:
    if type(value) is not tuple:
        raise WrongShape(value, "a tuple")
    return value


def as_seq(value: Value) -> Seq:
    if type(value) is not Seq:
        raise WrongShape(value, "contents")
    return value


def first_of(pair: Value) -> Value:
    return as_tuple(pair)[0]


def second_of(pair: Value) -> Value:
    return as_tuple(pair)[1]


def pairs_in(values: Iterable[Value]) -> list[tuple[Value, ...]]:
    return [as_tuple(each) for each in values]


def owner_of(collection: Value) -> Ref | Site:
    """What the store keeps the collection's changes under."""
    if type(collection) is Ref:
        return collection
    if type(collection) is not Record or type(collection.tag) is not Site:
        raise WrongShape(collection, "a collection")
    return collection.tag


def term_of(value: Value) -> Term:
    if type(value) is Sym:
        return value.term
    if not isinstance(value, SCALARS):
        raise WrongShape(value, "a scalar")
    return const(value)


def number_of(value: Value) -> Term:
    term = term_of(value)
    return indicator(term) if term.sort is bool else term


def not_finite(sign: Term) -> Record:
    """A float that is infinity with this sign, or NaN if the sign is 0."""
    return Record(float, (value_of(sign),))


def sign_of(value: Value) -> Term:
    """Of a float that is not finite."""
    if type(value) is not float:
        return term_of(as_record(value).fields[0])
    return const(0 if math.isnan(value) else 1 if value > 0 else -1)


def origin_of(value: Value) -> Term:
    return value.origin if type(value) is Sym else ZERO


def value_of(term: Term, origin: Term = ZERO) -> Scalar:
    # A real zero stays symbolic: it could be 0.0 or -0.0.
    if term.op == "const" and origin is ZERO and term.sort is not float:
        known: bool | int | str = term.data
        return known
    return Sym(term, origin)


def is_untyped(value: Value) -> TypeGuard[Sym]:
    return type(value) is Sym and value.term.sort is object


# A member of a str or int enum as its plain value, and anything else as it is.
unmixed: Callable[[Value], Value] = kinds.unmixed


def site_of(value: Value) -> Site | None:
    if type(value) is Ref:
        return value.site
    return value.tag if type(value) is Record and type(value.tag) is Site else None


def type_of(value: Value) -> Tag:
    """The value's Python type, or for what has none here, its tag or class."""
    if type(value) is Sym:
        return value.term.sort
    if type(value) is not Record:
        return value.site.type if type(value) is Ref else type(value)
    if type(value.tag) is Site:
        return value.tag.type
    return tuple if is_named_tuple(value.tag) else value.tag


def real_type(value: Value) -> type:
    """Like `type_of`, for a value that is certain to have a Python type."""
    if not isinstance(kind := type_of(value), type):
        raise WrongShape(value, "a value with a Python type")
    return kind


def class_of(value: Value) -> Tag:
    """Like `type_of`, but a named tuple has its own class."""
    return value.tag if type(value) is Record and is_named_tuple(value.tag) else type_of(value)


def is_named_tuple(kind: object) -> TypeGuard[type]:
    return type(kind) is type and kind.__base__ is not object and issubclass(kind, tuple)


def is_exception(kind: object) -> TypeGuard[type[BaseException]]:
    return isinstance(kind, type) and issubclass(kind, BaseException)


def are_exceptions(named: tuple[Value, ...]) -> TypeGuard[tuple[type[BaseException], ...]]:
    return all(map(is_exception, named))


def fields_of(value: Value) -> list[str]:
    """The names of the fields of a row, a dataclass or a named tuple."""
    if type(value) is not Record or not isinstance(value.tag, type):
        return []
    return list(getattr(value.tag, "_fields" if is_named_tuple(value.tag) else "__fields__", ()))


def options(value: Value) -> tuple[tuple[Term, Value], ...]:
    return value.options if type(value) is Choice else ((TRUE, value),)


def samples(seq: Seq) -> Iterator[Value]:
    """One value for each place that the items can come from. Only their shapes mean anything."""
    for part in seq.parts:
        yield from [part.value] if isinstance(part, Item) else samples(part.inner)
