"""Values as JSON, exactly: for the sandbox's pipe, the journal and receipts.

JSON's own types stand for themselves. Anything else is an object whose first key begins with `$`.
So are the strings and ints that JSON would not bring back: see `text_pieces` and `_LONGEST_INT`.
"""

import enum
import json
import math
import re
import typing
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any
from weakref import WeakValueDictionary

from clauz3._types.kinds import SCALARS, Kind, checked_decimal, unmixed
from clauz3._types.rows import ColumnRef, Row, is_enum, is_schema, schema_id
from clauz3.paths import DirectoryPath, FilePath

Schemas = Mapping[str, type]  # the layers' row and enum classes, by `schema_id`

# Classes that we have encoded, so that decoding gives the same class even if `schemas` lacks it.
_sent: WeakValueDictionary[str, type] = WeakValueDictionary()

# Python refuses to convert a longer int to or from decimal, so those are sent in hexadecimal.
_LONGEST_INT = 10**4300 - 1
_BETWEEN_HALVES = re.compile(r"(?<=[\ud800-\udbff])(?=[\udc00-\udfff])")

_BARE_TYPES: dict[str, Any] = {**SCALARS, "object": object, "row": Row, "schema": type}
_ENUM_BASES: dict[str, tuple[Any, type | None]] = {
    "StrEnum": (enum.StrEnum, None),
    "IntEnum": (enum.IntEnum, None),
    "str": (enum.Enum, str),
    "int": (enum.Enum, int),
    "Enum": (enum.Enum, None),
}


def encode(value: Any) -> Any:
    """Raises TypeError or ValueError for what is not plain data."""
    return _encode(value, {})


def _encode(value: Any, described: dict[type, Any]) -> Any:
    """`described` caches each class's description, since a list may have thousands of rows."""
    kind = type(value)
    if value is None or kind is bool:
        return value
    if kind is str:
        return {"$text": text_pieces(value)} if _would_join(value) else value
    if kind is int:
        return value if abs(value) <= _LONGEST_INT else {"$int": hex(value)}
    if kind is float:
        if not math.isfinite(value):
            raise ValueError(f"{value} is not a finite number")
        return value
    if isinstance(value, list):
        return [_encode(item, described) for item in value]
    if isinstance(value, dict):
        if all(type(key) is str and key[:1] != "$" and not _would_join(key) for key in value):
            return {key: _encode(item, described) for key, item in value.items()}
        return {"$dict": _encode([list(pair) for pair in value.items()], described)}
    if kind in (date, datetime):
        return {f"${kind.__name__}": value.isoformat()}
    if kind is Decimal:
        return {"$decimal": str(checked_decimal(value))}
    if isinstance(value, Row | enum.Enum):
        if kind not in described:
            described[kind] = _mention(kind) if is_schema(kind) or is_enum(kind) else None
        if isinstance(value, Row) and described[kind]:
            return {"$row": [described[kind], _encode(vars(value), described)]}
        if described[kind]:
            return {"$enum": [described[kind], encode(vars(value)["_value_"])]}
        if unmixed(value) is not value:
            return _encode(unmixed(value), described)
    if kind is tuple:
        return {"$tuple": _encode(list(value), described)}
    if kind in (set, frozenset):
        return {"$set": sorted(_encode(list(value), described), key=dumps)}
    if is_schema(value):
        return {"$schema": _mention(value)}
    if kind is ColumnRef:
        return {"$column": [_mention(value.schema), value.field]}
    if kind in (FilePath, DirectoryPath):
        return {"$file" if kind is FilePath else "$directory": encode(value.value)}
    raise TypeError(f"a {kind.__name__} is not plain data")


def text_pieces(text: str) -> list[str]:
    """The text, cut between the halves of each surrogate pair.

    To Python the halves are two code points. Side by side in JSON, they are read as one.
    """
    return _BETWEEN_HALVES.split(text)


def _would_join(text: str) -> bool:
    return not text.isascii() and _BETWEEN_HALVES.search(text) is not None


def decode(data: Any, schemas: Schemas) -> Any:
    """Raises TypeError or ValueError for what `encode` cannot have written."""
    if isinstance(data, list):
        return [decode(item, schemas) for item in data]
    if not isinstance(data, dict):
        return data if type(data) in (str, int) else encode(data)
    if not any(key.startswith("$") for key in data):
        return {key: decode(item, schemas) for key, item in data.items()}
    match list(data.items()):
        case [("$row", [schema, dict(fields)])]:
            return _row_class(schema, schemas)(**decode(fields, schemas))
        case [("$text", list(pieces))]:
            return "".join(pieces)
        case [("$int", str(digits))]:
            return int(digits, 16)
        case [("$date", str(text))]:
            return date.fromisoformat(text)
        case [("$datetime", str(text))]:
            return _datetime_from(text)
        case [("$decimal", str(text))]:
            return decimal_from(text)
        case [("$enum", [schema, value])]:
            return _member(_class(schema, schemas), decode(value, schemas))
        case [("$dict", list(pairs))]:
            return dict(decode(pairs, schemas))
        case [("$tuple", list(items))]:
            return tuple(decode(items, schemas))
        case [("$set", list(items))]:
            return set(decode(items, schemas))
        case [("$schema", schema)]:
            return _row_class(schema, schemas)
        case [("$column", [schema, str(field)])]:
            return ColumnRef(_row_class(schema, schemas), field)
        case [("$file", path)]:
            return FilePath(decode(path, schemas))
        case [("$directory", path)]:
            return DirectoryPath(decode(path, schemas))
    raise ValueError("not an encoded value")


def _datetime_from(text: str) -> datetime:
    moment = datetime.fromisoformat(text)  # this wrongly reads an offset under a second as UTC
    if offset := re.search(r"([+-])00:00:00\.([0-9]{6})$", text):
        return moment.replace(tzinfo=timezone(timedelta(microseconds=int(offset[1] + offset[2]))))
    return moment


def decimal_from(text: str) -> Decimal:
    if type(text) is not str:
        raise TypeError("a Decimal is written as text")
    try:
        return checked_decimal(Decimal(text))
    except ArithmeticError:
        raise ValueError(f"{text[:40]!a} is not a decimal number") from None


_as_json = json.JSONEncoder(ensure_ascii=True, allow_nan=False, separators=(",", ":")).encode


def dumps(data: Any) -> str:
    return _as_json(data)


def loads(text: str | bytes) -> Any:
    return json.loads(text)


def describe(schema: Any) -> list[Any]:
    """A row or enum class as JSON data, from which `rebuild` makes an equivalent class."""
    # Pairs, not objects: a database may reorder an object's keys.
    if is_schema(schema):
        defaults = {name: [encode(value)] for name, value in schema.__defaults__.items()}
        kinds = schema.__kinds__.items()
        return [schema_id(schema), [[n, _kind(of), *defaults.get(n, [])] for n, of in kinds]]
    base = next(
        name for name, (own, mixin) in _ENUM_BASES.items() if issubclass(schema, mixin or own)
    )
    members = [[name, member.value] for name, member in schema.__members__.items()]
    return [schema_id(schema), base, encode(members)]


def rebuild(description: Any, schemas: Schemas, bases: tuple[type, ...] = ()) -> type:
    match description:
        case [str(name), list(fields)]:
            module, _, bare = name.partition(":")
            annotations = {str(field): _annotation(of, schemas) for field, of, *_ in fields}
            defaults = {field: decode(given[0], schemas) for field, _, *given in fields if given}
            if not any(field.startswith("__") for field in annotations):
                own = {"__annotations__": annotations, "__module__": module}
                return type(bare, bases or (Row,), defaults | own)
        case [str(name), str(base), list(members)] if base in _ENUM_BASES:
            module, _, path = name.partition(":")
            maker, mixin = _ENUM_BASES[base]
            members = decode(members, schemas)
            pairs = [(str(key), value) for key, value in members if type(value) in (str, int)]
            made: type = maker(
                path.rpartition(".")[2], pairs, module=module, qualname=path, type=mixin
            )
            if is_enum(made):
                return made
    raise ValueError("not an encoded class")


def _mention(schema: type) -> list[Any]:
    """The description sent with a value. A layer's enum may be long, so only its id is sent."""
    by_id = not is_schema(schema) and schema.__module__.startswith("tools.")
    description = [schema_id(schema)] if by_id else describe(schema)
    _sent[dumps(description)] = schema
    return description


def _class(description: Any, schemas: Schemas) -> Any:
    """The class with this description, or None for an enum of a layer that is not loaded."""
    match description:
        case [str(name), *details]:
            known = schemas.get(name) or _sent.get(dumps(description))
            if known is None and details:
                known = _sent[dumps(description)] = rebuild(description, schemas)
            return known
    raise ValueError("not an encoded class")


def _row_class(description: Any, schemas: Schemas) -> Any:
    if not is_schema(found := _class(description, schemas)):
        raise ValueError("not an encoded row class")
    return found


def _member(schema: Any, value: object) -> Any:
    """The enum member or, if the enum is unknown, the plain value, so old journals still load."""
    if not isinstance(value, str | int):
        raise ValueError("not an encoded member")
    if schema is None:
        return value
    if not isinstance(schema, enum.EnumType):
        raise ValueError("not an encoded enum")
    return schema(value)


def _kind(kind: Kind) -> Any:
    # Sorted, because `typing` may reorder these, and equal classes need equal descriptions.
    inner = [
        *map(_kind, kind.args),
        *map(encode, kind.values),
        *([_mention(kind.schema)] if kind.schema else []),
    ]
    return [kind.name, *sorted(inner, key=dumps)] if inner else kind.name


def _annotation(data: Any, schemas: Schemas) -> Any:
    form: Any
    match data:
        case str(name) if name in _BARE_TYPES:
            return _BARE_TYPES[name]
        case ["row" | "enum", description]:
            return _class(description, schemas) or object
        case ["literal", *values]:
            form, args = typing.Literal, decode(values, schemas)
        case ["list", item]:
            form, args = list, [_annotation(item, schemas)]
        case ["dict", item]:
            form, args = dict, [str, _annotation(item, schemas)]
        case ["union", *members]:
            form, args = typing.Union, [_annotation(each, schemas) for each in members]
        case _:
            raise ValueError("not an encoded type")
    return form[tuple(args)]
