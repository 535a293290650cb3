"""Typed rows, which tools return and accept."""

import copy
import enum
import inspect
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeGuard, cast, dataclass_transform

from clauz3._types.annotations import names_for, resolved

if TYPE_CHECKING:
    from clauz3._types.kinds import Kind

FIELD_TYPES: dict[str, type] = {"str": str, "int": int, "bool": bool, "float": float}


@dataclass_transform(kw_only_default=True)
class Row:
    """Subclass with annotated fields. Instances are immutable and compared by value."""

    __fields__: ClassVar[dict[str, Any]] = {}  # annotations, as real types
    __kinds__: ClassVar[dict[str, "Kind"]] = {}
    __defaults__: ClassVar[dict[str, object]] = {}

    def __init_subclass__(cls) -> None:
        declaration = _Declaration(cls)
        for name in declaration.names:
            setattr(cls, name, ColumnRef(cls, name))
        try:
            declaration.read()
        except NameError:  # an annotation names a class further down the file
            for attribute in ("__fields__", "__kinds__", "__defaults__"):
                setattr(cls, attribute, _ReadOnFirstUse(declaration, attribute))

    def __init__(self, /, **values: Any) -> None:
        fields, defaults = self.__fields__, self.__defaults__
        if values.keys() != fields.keys():
            values |= {name: copy.deepcopy(defaults[name]) for name in defaults.keys() - values}
        if values.keys() != fields.keys():
            listed = ", ".join(name + " (optional)" * (name in defaults) for name in fields)
            raise TypeError(f"{type(self).__name__} takes exactly: {listed}")
        vars(self).update((name, values[name]) for name in fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable")

    def __eq__(self, other: object) -> bool:
        return vars(other) == vars(self) if type(other) is type(self) else NotImplemented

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


class _Declaration:
    """What the body of a row class says. `read` checks it, and fills in the class's attributes."""

    def __init__(self, schema: type[Row]) -> None:
        self.schema = schema
        self.base = next(each for each in schema.__mro__[1:] if issubclass(each, Row))
        self.annotations = inspect.get_annotations(schema)
        self.scope = names_for(schema)
        inherited = (vars(each).items() for each in schema.__mro__[1:])
        columns = (name for items in inherited for name, v in items if isinstance(v, ColumnRef))
        self.names = {*columns, *self.annotations}
        self.defaults = {name: v for name, v in vars(schema).items() if name in self.names}
        self.reading = False

    def read(self) -> None:
        from clauz3._types.kinds import conform, kind_of  # here, to avoid an import cycle

        schema, base = self.schema, self.base
        if self.reading:
            raise TypeError(f"{schema.__name__} contains itself, which a row cannot")
        fields, kinds = dict(base.__fields__), dict(base.__kinds__)
        defaults = {n: v for n, v in base.__defaults__.items() if n not in self.annotations}
        self.reading, name = True, ""
        try:
            for name, annotation in self.annotations.items():
                if name.startswith("__"):
                    raise TypeError("a field cannot begin with two underscores")
                fields[name] = resolved(annotation, self.scope)
                kinds[name] = kind_of(fields[name])
                if any(part.schema is schema for part in kinds[name].parts()):
                    raise TypeError(f"{schema.__name__} contains itself, which a row cannot")
            for name in self.defaults.keys() & kinds:
                defaults[name] = conform(kinds[name], self.defaults[name])
        except (TypeError, NameError) as error:
            raise type(error)(f"{schema.__name__}.{name}: {error}") from None
        finally:
            self.reading = False
        schema.__fields__, schema.__kinds__, schema.__defaults__ = fields, kinds, defaults
        schema.__annotations__ = dict(fields)


@dataclass(frozen=True)
class _ReadOnFirstUse:
    declaration: _Declaration
    attribute: str

    def __get__(self, instance: object, owner: type) -> Any:
        self.declaration.read()
        return getattr(self.declaration.schema, self.attribute)


def is_schema(value: object) -> TypeGuard[type[Row]]:
    return isinstance(value, type) and issubclass(value, Row) and value is not Row


def is_enum(value: object) -> bool:
    """Whether this is an enum class that tools can take or return: its values are str or int."""
    if not isinstance(value, enum.EnumType) or issubclass(value, enum.Flag):
        return False
    members: list[Any] = list(cast(Any, value))
    return bool(members) and all(type(member.value) in (str, int) for member in members)


def fields_of(schema: type[Row]) -> dict[str, str]:
    return {name: str(kind) for name, kind in schema.__kinds__.items()}


def schema_id(schema: type) -> str:
    """A name for a row or enum class that is the same in every process."""
    if not schema.__module__.startswith("tools."):
        return f"program:{schema.__name__}"
    # Enums use their qualified name, since two rows may each have an inner enum called State.
    return f"{schema.__module__}:{schema.__name__ if is_schema(schema) else schema.__qualname__}"
