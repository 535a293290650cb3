"""The types that may cross between a program and a tool."""

import math
import types
import typing
from dataclasses import dataclass
from typing import Any, Literal

from clauz3.rows import FIELD_TYPES, Row, is_schema


@dataclass(frozen=True)
class Kind:
    """`args` are a list's or dict's item, or a union's members.

    A row with no `schema` is of the class that the call passes as its `schema` argument.
    """

    name: Literal[
        "None", "bool", "int", "float", "str", "object", "list", "dict", "union", "row", "schema"
    ]
    args: tuple["Kind", ...] = ()
    schema: type[Row] | None = None

    def __str__(self) -> str:
        match self.name:
            case "list":
                return f"list[{self.args[0]}]"
            case "dict":
                return f"dict[str, {self.args[0]}]"
            case "union":
                return " | ".join(map(str, self.args))
            case "row":
                return self.schema.__name__ if self.schema else "Row"
            case "schema":
                return "type[Row]"
        return self.name


ANYTHING = Kind("object")


def kind_of(annotation: Any) -> Kind:
    """Raises TypeError for an annotation that is not plain data."""
    origin, args = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if annotation is None or annotation is types.NoneType:
        return Kind("None")
    if annotation in FIELD_TYPES.values():
        return Kind(annotation.__name__)
    if annotation is object or annotation is Any:
        return ANYTHING
    if is_schema(annotation):
        return Kind("row", schema=annotation)
    bound = getattr(annotation, "__bound__", None)
    if Row in (annotation, bound) or getattr(bound, "__forward_arg__", "") in ("Row", "clauz3.Row"):
        return Kind("row")
    if origin is list:
        return Kind("list", (kind_of(args[0]) if args else ANYTHING,))
    if origin is dict and (not args or args[0] is str):
        return Kind("dict", (kind_of(args[1]) if args else ANYTHING,))
    if origin in (typing.Union, types.UnionType):
        return Kind("union", tuple(map(kind_of, args)))
    if origin is type and (not args or kind_of(args[0]) == Kind("row")):
        return Kind("schema")
    raise TypeError(f"{annotation!r} is not a type that a tool can take or return")


def conform(kind: Kind, value: Any, schema: object = None) -> Any:
    """A copy of `value` as exactly that kind, or TypeError. Only an int changes: to a float."""
    exact = type(value)
    match kind.name:
        case "None" if value is None:
            return None
        case "bool" | "int" | "str" if exact is FIELD_TYPES[kind.name]:
            return value
        case "float" if exact is float and math.isfinite(value):
            return value
        case "float" if exact is int and abs(value) <= 2**53:
            return float(value)
        case "list" if isinstance(value, list):
            return [conform(kind.args[0], item, schema) for item in value]
        case "dict" if isinstance(value, dict) and all(type(key) is str for key in value):
            return {key: conform(kind.args[0], item, schema) for key, item in value.items()}
        case "row" if is_schema(exact) and (kind.schema or schema or exact) is exact:
            fields = exact.__fields__.items()
            return exact(**{name: conform(kind_of(of), vars(value)[name]) for name, of in fields})
        case "schema" if is_schema(value):
            return value
        case "object" if (own := _own_kind(value)) is not None:
            return conform(own, value)
        case "union":
            for member in sorted(kind.args, key=lambda member: member.name == "float"):
                try:
                    return conform(member, value, schema)
                except TypeError:
                    continue
    raise TypeError(f"expected {kind}, got {exact.__name__}")


def _own_kind(value: object) -> Kind | None:
    if isinstance(value, list | dict):
        return kind_of(list if isinstance(value, list) else dict)
    if value is None or isinstance(value, Row) or type(value) in FIELD_TYPES.values():
        return kind_of(type(value))
    return None
