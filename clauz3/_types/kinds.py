"""Kinds: the types of data that may pass between a program and a tool, and how they are checked."""

import enum
import math
import types
import typing
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timezone
from decimal import Decimal
from typing import Any, Literal

from clauz3._types.rows import FIELD_TYPES, Row, is_enum, is_schema

MOST_PLACES = 18  # decimal places in a Decimal argument, so that proofs can add them exactly
MOST_EXPONENT = 1000  # the largest power of ten in a Decimal, positive or negative
_TOO_LARGE = 10 ** (MOST_EXPONENT + 1)  # the smallest int that is too large for a Decimal

SCALARS: dict[str, type] = {
    "None": types.NoneType,
    **FIELD_TYPES,
    "date": date,
    "datetime": datetime,
    "Decimal": Decimal,
}
BEYOND_JSON = ("date", "datetime", "Decimal")


@dataclass(frozen=True)
class Kind:
    """`args` are a list's or dict's item, or a union's members. `values` are a literal's.

    `schema` is the class of a row or an enum. A row with none is of the class that the call
    passes as its `schema` argument.
    """

    name: Literal[
        "None",
        "bool",
        "int",
        "float",
        "str",
        "date",
        "datetime",
        "Decimal",
        "literal",
        "enum",
        "object",
        "list",
        "dict",
        "union",
        "row",
        "schema",
    ]
    args: tuple["Kind", ...] = ()
    schema: Any = None
    values: tuple[str | int | bool | None, ...] = ()
    # Without this, Literal[1] and Literal[True] would be equal kinds.
    _value_types: tuple[type, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_value_types", tuple(map(type, self.values)))

    def __str__(self) -> str:
        match self.name:
            case "list":
                return f"list[{self.args[0]}]"
            case "dict":
                return f"dict[str, {self.args[0]}]"
            case "union":
                return " | ".join(map(str, self.args))
            case "literal":
                return f"Literal[{', '.join(map(repr, self.values))}]"
            case "row" | "enum":
                return self.schema.__name__ if self.schema else "Row"
            case "schema":
                return "type[Row]"
        return self.name

    def parts(self) -> Iterator["Kind"]:
        """Every kind within this one, a row's fields included, and last of all itself."""
        fields = self.schema.__kinds__.values() if is_schema(self.schema) else ()
        for inner in (*self.args, *fields):
            yield from inner.parts()
        yield self


ANYTHING = Kind("object")
_NONE = Kind("None")
_SCALAR_KINDS = {scalar: Kind(typing.cast(Any, name)) for name, scalar in SCALARS.items()}
_ANY_LIST, _ANY_DICT = Kind("list", (ANYTHING,)), Kind("dict", (ANYTHING,))


def kind_of(annotation: Any) -> Kind:
    """Raises TypeError for an annotation that is not plain data."""
    origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if annotation is None:
        return _NONE
    if annotation in SCALARS.values():
        return _SCALAR_KINDS[annotation]
    if annotation is object or annotation is Any:
        return ANYTHING
    if is_schema(annotation):
        return Kind("row", schema=annotation)
    if is_enum(annotation):
        return Kind("enum", schema=annotation)
    if isinstance(annotation, enum.EnumType):
        raise TypeError(f"{annotation.__name__} must have str or int values, and not be a Flag")
    bound = getattr(annotation, "__bound__", None)
    if Row in (annotation, bound) or getattr(bound, "__forward_arg__", "") in ("Row", "clauz3.Row"):
        return Kind("row")
    if origin is list and len(args) <= 1:
        return Kind("list", (kind_of(args[0]),)) if args else _ANY_LIST
    if origin is dict and (not args or (len(args) == 2 and args[0] is str)):
        return Kind("dict", (kind_of(args[1]),)) if args else _ANY_DICT
    if origin in (typing.Union, types.UnionType) and args:
        return Kind("union", tuple(map(kind_of, args)))
    if origin is Literal and args and set(map(type, args)) <= {str, int, bool, types.NoneType}:
        return Kind("literal", values=args)
    if origin is typing.Annotated and args:
        return kind_of(args[0])
    if origin is type and (not args or kind_of(args[0]) == Kind("row")):
        return Kind("schema")
    raise TypeError(f"{annotation!r} is not a type that a tool can take or return")


def conform(kind: Kind, value: Any, schema: object = None, *, argument: bool = False) -> Any:
    """A copy of `value` as exactly that kind, or TypeError.

    Only these change: an int to a float or a Decimal, a member's value to the member, a member of
    some other str or int enum to its value, and a datetime's zone to its offset. `object` holds
    JSON values and rows, and in an `argument` also dates, datetimes and Decimals.
    """
    return _conform(kind, value, schema, argument, True)


class _Undeclared(TypeError):
    """A date or a Decimal was found where the declared type is `object`."""


def _conform(kind: Kind, value: Any, schema: object, argument: bool, convert: bool) -> Any:
    if convert and isinstance(value, enum.Enum):
        expected = [each.schema for each in (kind.args if kind.name == "union" else [kind])]
        value = value if type(value) in expected else unmixed(value)
    exact = type(value)
    match kind.name:
        case "None" | "bool" | "int" | "str" | "date" if exact is SCALARS[kind.name]:
            return value
        case "float" if exact is float and math.isfinite(value):
            return value
        case "float" if convert and exact is int and abs(value) <= 2**53:
            return float(value)
        case "Decimal" if exact is Decimal or (convert and exact is int):
            # Converting a huge int would take minutes, only for it to be refused.
            within = value if exact is Decimal else max(-_TOO_LARGE, min(value, _TOO_LARGE))
            return checked_decimal(Decimal(within))
        case "datetime" if exact is datetime:
            offset = value.utcoffset()
            return value.replace(tzinfo=None if offset is None else timezone(offset), fold=0)
        case "literal" if any(_same(value, each) for each in kind.values):
            return value
        case "enum" if exact is kind.schema:
            return value
        case "enum" if convert and (found := [m for m in kind.schema if _same(value, m.value)]):
            return found[0]
        case "list" if isinstance(value, list):
            return [_conform(kind.args[0], item, schema, argument, convert) for item in value]
        case "dict" if isinstance(value, dict):
            keys = [unmixed(key) if convert else key for key in value]
            if all(type(key) is str for key in keys):
                items = (
                    _conform(kind.args[0], v, schema, argument, convert) for v in value.values()
                )
                return dict(zip(keys, items, strict=True))
        case "row" if is_schema(exact) and (kind.schema or schema or exact) is exact:
            return _row(value, argument, convert)
        case "schema" if is_schema(value):
            return value
        case "object" if (own := _own_kind(value)) is not None:
            if own.name in BEYOND_JSON and not argument:
                raise _Undeclared(f"`object` holds only JSON and rows: declare the type as {own}")
            return _conform(own, value, None, argument, convert)
        case "union":
            return _member(kind, value, schema, argument, convert)
    raise _mismatch(kind, value)


def _row(row: Row, argument: bool, convert: bool) -> Row:
    fields = {}
    for name, kind in row.__kinds__.items():
        try:
            fields[name] = _conform(kind, vars(row)[name], None, argument, convert)
        except TypeError as error:
            raise type(error)(f"{error}, in {type(row).__name__}.{name}") from None
    return type(row)(**fields)


def _member(union: Kind, value: Any, schema: object, argument: bool, convert: bool) -> Any:
    """Conform a value to a union. Prefer a member that needs no conversion, and try float last."""
    if value is None and _NONE in union.args:
        return None
    undeclared = None
    for converting in (False, True) if convert else (False,):
        for member in sorted(union.args, key=lambda member: member.name == "float"):
            try:
                return _conform(member, value, schema, argument, converting)
            except _Undeclared as error:
                undeclared = error
            except TypeError:
                continue
    raise undeclared or _mismatch(union, value)


def _own_kind(value: object) -> Kind | None:
    if isinstance(value, list | dict):
        return _ANY_LIST if isinstance(value, list) else _ANY_DICT
    return Kind("row") if isinstance(value, Row) else _SCALAR_KINDS.get(type(value))


def _same(value: object, other: object) -> bool:
    return type(value) is type(other) and value == other


def _mismatch(kind: Kind, value: object) -> TypeError:
    has_choices = any(each.name in ("literal", "enum") for each in (kind, *kind.args))
    found = ascii(value[:40]) if has_choices and type(value) is str else type(value).__name__
    return TypeError(f"expected {kind}, got {found}")


def unmixed(value: Any) -> Any:
    """A member of a str or int enum as its plain value, and anything else as it is."""
    return value.value if isinstance(value, enum.Enum) and isinstance(value, str | int) else value


def checked_decimal(value: Decimal) -> Decimal:
    if not value.is_finite() or abs(value.adjusted()) > MOST_EXPONENT:
        raise TypeError(f"a Decimal must be finite, with an exponent within {MOST_EXPONENT} of 0")
    return value


def has_too_many_places(value: Decimal) -> bool:
    """Whether it has more than MOST_PLACES decimal places, not counting trailing zeros."""
    _, digits, exponent = value.as_tuple()
    extra = -int(exponent) - MOST_PLACES
    return extra > 0 and any(digits[-extra:])
