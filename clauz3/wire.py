"""Values as JSON, exactly: for the sandbox's pipe, the journal and receipts.

JSON's own types stand for themselves. Anything else is an object whose first key begins with `$`.
"""

import json
import math
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from clauz3.paths import DirectoryPath, FilePath
from clauz3.rows import FIELD_TYPES, ColumnRef, Row, is_schema, schema_id

# A row class that no layer defines comes back as the very class that was sent, while it lives.
_sent: WeakValueDictionary[str, type[Row]] = WeakValueDictionary()


def encode(value: Any) -> Any:
    """Raises TypeError or ValueError for what is not plain data."""
    kind = type(value)
    if value is None or kind in (bool, int, str):
        return value
    if kind is float:
        if not math.isfinite(value):
            raise ValueError(f"{value} is not a finite number")
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        if all(type(key) is str and not key.startswith("$") for key in value):
            return {key: encode(item) for key, item in value.items()}
        return {"$dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if kind is tuple:
        return {"$tuple": [encode(item) for item in value]}
    if kind in (set, frozenset):
        return {"$set": sorted((encode(item) for item in value), key=dumps)}
    if isinstance(value, Row):
        return {"$row": [_describe(kind), encode(vars(value))]}
    if is_schema(value):
        return {"$schema": _describe(value)}
    if kind is ColumnRef:
        return {"$column": [_describe(value.schema), value.field]}
    if kind in (FilePath, DirectoryPath):
        return {"$file" if kind is FilePath else "$directory": value.value}
    raise TypeError(f"a {kind.__name__} is not plain data")


def decode(data: Any, schemas: Mapping[str, type[Row]]) -> Any:
    """Raises TypeError or ValueError for what `encode` cannot have written."""
    if isinstance(data, list):
        return [decode(item, schemas) for item in data]
    if not isinstance(data, dict):
        return encode(data)
    if not any(key.startswith("$") for key in data):
        return {key: decode(item, schemas) for key, item in data.items()}
    match list(data.items()):
        case [("$dict", list(pairs))]:
            return dict(decode(pairs, schemas))
        case [("$tuple", list(items))]:
            return tuple(decode(items, schemas))
        case [("$set", list(items))]:
            return set(decode(items, schemas))
        case [("$row", [schema, dict(fields)])]:
            return _schema(schema, schemas)(**decode(fields, schemas))
        case [("$schema", schema)]:
            return _schema(schema, schemas)
        case [("$column", [schema, str(field)])]:
            return ColumnRef(_schema(schema, schemas), field)
        case [("$file", path)]:
            return FilePath(path)
        case [("$directory", path)]:
            return DirectoryPath(path)
    raise ValueError("not an encoded value")


def dumps(data: Any) -> str:
    return json.dumps(data, ensure_ascii=True, allow_nan=False, separators=(",", ":"))


def loads(text: str | bytes) -> Any:
    return json.loads(text)


def _describe(schema: type[Row]) -> list[Any]:
    # Pairs, not an object: a database may reorder an object's keys.
    fields = [[name, kind.__name__] for name, kind in schema.__fields__.items()]
    description = [schema_id(schema), fields]
    _sent[dumps(description)] = schema
    return description


def _schema(description: Any, schemas: Mapping[str, type[Row]]) -> type[Row]:
    match description:
        case [str(name), list(fields)]:
            if known := schemas.get(name) or _sent.get(dumps(description)):
                return known
            module, _, bare = name.partition(":")
            annotations = {str(field): FIELD_TYPES.get(kind) for field, kind in fields}
            made = type(bare, (Row,), {"__annotations__": annotations, "__module__": module})
            _describe(made)
            return made
    raise ValueError("not an encoded row class")
