"""What `main` returned, as plain JSON for a reader, of a size that can be stored.

The program has finished, so none of its code may run here. Values are therefore told apart by
their real class, and read with the built-in classes' own methods, which a program cannot override.
"""

import collections
import datetime
import decimal
import enum
import inspect
import json
import math
import types
from collections.abc import Iterable
from typing import Any

from clauz3._types.rows import Row
from runner.text import storable

MOST_DEPTH = 30
_LONGEST_INT_BITS = 10_000
_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_SEQUENCES: tuple[Any, ...] = (list, tuple, collections.deque, *_VIEWS)
# Their own text is safe to ask for. By name, since the sandbox may not have loaded the module.
_PRINTABLE = {
    *("builtins.bytes", "builtins.complex", "builtins.range", "datetime.timedelta"),
    *("datetime.timezone", "zoneinfo.ZoneInfo", "fractions.Fraction"),
    *(f"pathlib{inner}.{name}PosixPath" for inner in ("", "._local") for name in ("", "Pure")),
}


def readable(value: object, most_chars: int) -> Any:
    """About `most_chars` of JSON at most. A note marks the place where the rest was cut."""
    return _Reader(most_chars).read(value)


def checked(sent: object, most_chars: int) -> Any:
    """In the worker: what `readable` gave is unchanged, and anything else is made as safe."""
    return _Reader(most_chars, spare=200).read(sent)  # room for the child's own note


class _Reader:
    def __init__(self, most_chars: int, spare: int = 0) -> None:
        self.room = most_chars + spare
        self.note = f"[result cut at {most_chars:,} characters]"
        self.cut = False
        self.path: list[int] = []  # the ids of the values that we are inside

    def read(self, value: Any) -> Any:
        if id(value) in self.path:
            return self._text("[contains itself]")
        kind = type(value)
        if issubclass(kind, enum.Enum):
            return self._inside(value, lambda: self.read(_stored(value, "_value_")))
        if value is None or kind is bool:
            return self._literal(value)
        if issubclass(kind, str):
            return self._text(str.__getitem__(value, slice(max(self.room, 0) + 1)))
        if issubclass(kind, int):
            return self._int(int.__index__(value))
        if issubclass(kind, float):
            number = float.__float__(value)
            return self._literal(number) if math.isfinite(number) else self._text(str(number))
        if (pairs := _pairs(value)) is not None:
            return self._inside(value, lambda: self._object(pairs))
        for base in (*_SEQUENCES, set, frozenset):
            if issubclass(kind, base):
                items = self._inside(value, lambda: self._list(base.__iter__(value)))  # noqa: B023
                unordered = base in (set, frozenset) and type(items) is list and not self.cut
                return sorted(items, key=_order) if unordered else items
        return self._text(_as_text(value))

    def _inside(self, value: object, read: Any) -> Any:
        if len(self.path) >= MOST_DEPTH:
            return self._text("[nested too deeply]")
        self.room -= 2
        self.path.append(id(value))
        found = read()
        self.path.pop()
        return found

    def _list(self, items: Iterable[Any]) -> list[Any]:
        found = []
        for item in items:
            if self.cut:
                break
            found.append(self.read(item) if self.room > 0 else self._cut())
        return found

    def _object(self, pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, item in pairs:
            if self.cut:
                break
            name = self.read(key) if self.room > 0 else self._cut()
            name = name if type(name) is str else json.dumps(name, ensure_ascii=False)
            while name in found:  # as with the keys 1 and "1"
                name += "'"
                self.room -= 1
            found[name] = None if self.cut else self.read(item)
        return found

    def _int(self, number: int) -> Any:
        if (bits := number.bit_length()) > _LONGEST_INT_BITS:
            return self._text(f"[a number of about {round(bits * math.log10(2)):,} digits]")
        return self._literal(number) if bits < 64 else self._text(str(number))

    def _literal(self, value: object) -> object:
        self.room -= len(str(value)) + 1
        return value

    def _text(self, text: str) -> str:
        text, room = storable(text), max(self.room, 0)
        self.room -= len(text) + 3
        return text if len(text) <= room else f"{text[:room]} {self._cut()}".lstrip()

    def _cut(self) -> str:
        self.cut = True
        return self.note


def _pairs(value: Any) -> Iterable[tuple[Any, Any]] | None:
    """The names and values of what is shown as an object, or None for anything else."""
    kind = type(value)
    if issubclass(kind, dict):
        ordered: Any = collections.OrderedDict if kind is collections.OrderedDict else dict
        return ordered.items(value)  # type: ignore[no-any-return]
    if issubclass(kind, tuple):
        names = _stored(kind, "_fields")
        return zip(names, tuple.__iter__(value), strict=False) if type(names) is tuple else None
    names = _stored(kind, "__fields__" if issubclass(kind, Row) else "__dataclass_fields__")
    if type(names) is not dict:
        return None
    return ((name, _stored(value, name)) for name in names if type(name) is str)


def _stored(value: object, name: str) -> Any:
    """An attribute as it is stored: a property is not read."""
    found = inspect.getattr_static(value, name, None)
    if type(found) is not types.MemberDescriptorType:
        return found
    try:
        return found.__get__(value)
    except (AttributeError, TypeError):  # an empty slot
        return None


def _as_text(value: Any) -> str:
    kind = type(value)
    for base in (datetime.datetime, datetime.time):
        if issubclass(kind, base):
            zone = vars(base)["tzinfo"].__get__(value)
            if zone is None or _name(type(zone)) in _PRINTABLE:
                return str(vars(base)["isoformat"](value))
            return f"<{_name(kind).rpartition('.')[2]}>"  # its zone is the program's own class
    if issubclass(kind, datetime.date):
        return datetime.date.isoformat(value)
    if issubclass(kind, decimal.Decimal):
        return decimal.Decimal.__str__(value)
    name = _name(kind)
    return str(value) if name in _PRINTABLE else f"<{name.rpartition('.')[2]}>"


def _name(kind: type) -> str:
    return ".".join(vars(type)[part].__get__(kind) for part in ("__module__", "__name__"))


def _order(item: Any) -> tuple[bool, float, str]:
    is_number = type(item) in (int, float)
    return not is_number, item if is_number else 0, str(item)
