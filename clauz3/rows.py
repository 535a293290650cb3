"""Typed rows, which tools return and accept."""

import inspect
from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform

FIELD_TYPES: dict[str, type] = {"str": str, "int": int, "bool": bool, "float": float}


@dataclass_transform(kw_only_default=True)
class Row:
    """Subclass with annotated fields. Instances are immutable and compared by value."""

    __fields__: ClassVar[dict[str, type]] = {}

    def __init_subclass__(cls) -> None:
        fields = dict(cls.__fields__)
        for name, annotation in inspect.get_annotations(cls).items():
            where = f"{cls.__name__}.{name}"
            if isinstance(annotation, str):
                annotation = FIELD_TYPES.get(annotation.strip("'\""))
            if annotation not in FIELD_TYPES.values():
                raise TypeError(f"{where} must be a str, int, bool or float")
            if name in vars(cls):
                raise TypeError(f"{where} cannot have a default")
            if name.startswith("__"):
                raise TypeError(f"{where} cannot begin with two underscores")
            fields[name] = annotation
        cls.__fields__ = fields
        cls.__annotations__ = dict(fields)
        for name in fields:
            setattr(cls, name, ColumnRef(cls, name))

    def __init__(self, /, **values: Any) -> None:
        if values.keys() != self.__fields__.keys():
            raise TypeError(f"{type(self).__name__} takes exactly: {', '.join(self.__fields__)}")
        vars(self).update((name, values[name]) for name in self.__fields__)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


@dataclass(frozen=True)
class ColumnRef:
    """`Client.phone`: in a contract, a value equals it when it was read from that column."""

    schema: type[Row]
    field: str


def is_schema(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, Row) and value is not Row


def fields_of(schema: type[Row]) -> dict[str, str]:
    return {name: kind.__name__ for name, kind in schema.__fields__.items()}


def schema_id(schema: type[Row]) -> str:
    """A name for a row class that is the same in every process."""
    home = schema.__module__ if schema.__module__.startswith("tools.") else "program"
    return f"{home}:{schema.__name__}"
