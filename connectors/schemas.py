"""Questions about a pinned schema, which is JSON Schema 2020-12 that refers only to its `$defs`."""

from collections.abc import Iterable, Sequence
from typing import Any

Schema = dict[str, Any]
DEFS = "#/$defs/"


def branches(schemas: Iterable[Any], root: Schema) -> list[Schema]:
    """These schemas, and every other that may describe the same value."""
    found: dict[int, Schema] = {}
    waiting = list(schemas)
    for schema in waiting:
        if isinstance(schema, dict) and id(schema) not in found:
            found[id(schema)] = schema
            waiting += alongside(schema, root)
    return list(found.values())


def alongside(schema: Schema, root: Schema) -> list[Any]:
    inner = [each for key in ("allOf", "anyOf", "oneOf") for each in schema.get(key, ())]
    inner += [schema[key] for key in ("then", "else") if key in schema]
    inner += schema.get("dependentSchemas", {}).values()
    return inner + ([target(schema, root)] if "$ref" in schema else [])


def target(schema: Schema, root: Schema) -> Any:
    return root["$defs"][schema["$ref"].removeprefix(DEFS)]


def fields(schemas: Iterable[Any], root: Schema) -> dict[str, list[Any]]:
    """The declared fields of an object, each with the schemas that may describe it."""
    found: dict[str, list[Any]] = {}
    for branch in branches(schemas, root):
        for name, schema in branch.get("properties", {}).items():
            found.setdefault(name, []).append(schema)
        for name in branch.get("required", ()):
            found.setdefault(name, [])
    return found


def other_fields(schemas: Iterable[Any], root: Schema) -> list[Any] | None:
    """The schemas of an object's undeclared fields, or None if it may have none.

    JSON Schema lets them through unless it says otherwise. We do only if it says so, or if the
    object declares no fields at all.
    """
    own = branches(schemas, root)
    others = [
        schema
        for branch in own
        for schema in (
            branch.get("additionalProperties", False),
            *branch.get("patternProperties", {}).values(),
        )
        if schema is not False
    ]
    return others if others or not any(branch.get("properties") for branch in own) else None


def has_part(schemas: list[Any], steps: Sequence[str], root: Schema) -> bool:
    """Whether a value could have something under these keys and list items ("[]")."""
    if not steps or not schemas:
        return True
    allowed = [types(each, root) for each in schemas]
    wanted = "array" if steps[0] == "[]" else "object"
    if all(allowed) and not any(wanted in each for each in allowed):
        return False
    if steps[0] == "[]":
        return has_part(items(schemas, root), steps[1:], root)
    inner = fields(schemas, root).get(steps[0], other_fields(schemas, root))
    return inner is not None and has_part(inner, steps[1:], root)


def items(schemas: Iterable[Any], root: Schema) -> list[Any]:
    """The schemas that may describe an item of a list."""
    return [
        item
        for branch in branches(schemas, root)
        for item in (*branch.get("prefixItems", ()), branch.get("items"))
        if item is not None
    ]


def required(schema: Any, root: Schema) -> set[str]:
    """The fields that an object needs whichever branch it takes."""
    if not isinstance(schema, dict):
        return set()
    return set(schema.get("required", ())).union(
        *(required(s, root) for s in _always(schema, root))
    )


def types(schema: Any, root: Schema) -> list[str]:
    """The JSON types that it allows. Empty if it does not say."""
    if not isinstance(schema, dict):
        return []
    if "type" in schema:
        return [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    if values := choices(schema):
        return list(dict.fromkeys(_TYPES.get(type(value), "number") for value in values))
    for inner in _always(schema, root):
        if found := types(inner, root):
            return found
    options = [types(each, root) for each in schema.get("anyOf") or schema.get("oneOf", ())]
    if options and all(options):
        return list(dict.fromkeys(name for option in options for name in option))
    return ["object"] if "properties" in schema else ["array"] if "items" in schema else []


def choices(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def _always(schema: Schema, root: Schema) -> list[Any]:
    return [*schema.get("allOf", ()), *([target(schema, root)] if "$ref" in schema else [])]


_TYPES = {
    str: "string",
    int: "integer",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}
