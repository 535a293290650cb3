"""Copies a schema out of a document as JSON Schema 2020-12 that stands alone.

It reads the dialects of Swagger 2, OpenAPI 3 and MCP. References are followed only within the
document, and every keyword that could make a validator look elsewhere is left behind.
"""

import re
from typing import Any
from urllib.parse import unquote

from connectors import schemas
from connectors.errors import Inexpressible
from connectors.schemas import DEFS, Schema

_PLAIN = {
    *("type", "enum", "const", "multipleOf", "minimum", "maximum", "exclusiveMinimum"),
    *("exclusiveMaximum", "minLength", "maxLength", "pattern", "minItems", "maxItems"),
    *("uniqueItems", "minContains", "maxContains", "minProperties", "maxProperties", "required"),
    *("dependentRequired", "description", "format", "default"),
}
_ONE = {
    *("items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames"),
    *("unevaluatedItems", "unevaluatedProperties"),
}
_MANY = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAMED = {"properties", "patternProperties", "dependentSchemas"}
_MOST_PARTS = 50_000  # a few YAML aliases can stand for billions


def resolved(node: Any, document: dict[str, Any]) -> Any:
    """What a chain of `$ref`s leads to."""
    seen = []
    while isinstance(node, dict) and "$ref" in node:
        if node["$ref"] in seen:
            raise Inexpressible(f"the reference {node['$ref']} leads only back to itself")
        seen.append(node["$ref"])
        node = _pointed_at(node["$ref"], document)
    return node


def _pointed_at(reference: object, document: dict[str, Any]) -> Any:
    if not isinstance(reference, str) or not reference.startswith("#"):
        raise Inexpressible(f"the reference {reference} is to another document, and is not fetched")
    node: Any = document
    anchor, *steps = unquote(reference[1:]).split("/")
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            node = node[int(key) if isinstance(node, list) else key]
    except (LookupError, TypeError, ValueError):
        node = None
    if node is None or anchor:
        raise Inexpressible(f"the reference {reference} leads nowhere")
    return node


def pinned(schema: Any, document: dict[str, Any]) -> Schema:
    copier = _Copier(document)
    root: Schema = copier.copy(schema if isinstance(schema, dict) else {})
    definitions = {}
    for reference in copier.references:  # which grows as we go
        definitions[copier.names[reference]] = copier.copy(_pointed_at(reference, document))
    if definitions:
        root["$defs"] = definitions
    finished: set[int] = set()
    for name, each in definitions.items():
        _refuse_circle(each, root, name, set(), finished)
    return root


def _refuse_circle(schema: Any, root: Schema, name: str, path: set[int], done: set[int]) -> None:
    """A tree may hold trees. But checking a schema that simply is itself would never end."""
    if id(schema) in path:
        raise Inexpressible(f"the reference to {name} leads only back to itself")
    if isinstance(schema, dict) and id(schema) not in done:
        for inner in (*schemas.alongside(schema, root), schema.get("not"), schema.get("if")):
            _refuse_circle(inner, root, name, path | {id(schema)}, done)
        done.add(id(schema))


class _Copier:
    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        self.references: list[str] = []
        self.names: dict[str, str] = {}  # each reference's key in `$defs`
        self.parts = 0

    def copy(self, schema: Any) -> Any:
        if isinstance(schema, bool):
            return schema
        if not isinstance(schema, dict):
            raise Inexpressible("part of its schema is not a schema")
        if dynamic := schema.keys() & {"$dynamicRef", "$recursiveRef"}:
            raise Inexpressible(f"its schema uses {min(dynamic)}")
        self._count()
        copied: Schema = {}
        for key, value in self._modern(schema).items():
            if key in _PLAIN:
                copied[key] = self._value(value)
            elif key in _ONE:
                copied[key] = self.copy(value)
            elif key in _MANY:
                copied[key] = [self.copy(each) for each in value]
            elif key in _NAMED:
                copied[key] = {name: self.copy(each) for name, each in value.items()}
            elif key == "$ref":
                copied[key] = DEFS + self._name(value)
        if schema.get("nullable") is True or schema.get("x-nullable") is True:
            return _or_null(copied)
        return copied

    def _modern(self, schema: Schema) -> Schema:
        new = {key: value for key, value in schema.items() if value is not None or key == "const"}
        for bound, exclusive in ("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum"):
            if isinstance(new.get(exclusive), bool) and new.pop(exclusive) and bound in new:
                new[exclusive] = new.pop(bound)
        if isinstance(new.get("items"), list):
            new["prefixItems"], new["items"] = new["items"], new.get("additionalItems", True)
        for name, needs in new.get("dependencies", {}).items():
            key = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
            new[key] = {**new.get(key, {}), name: needs}
        if "discriminator" in new and "oneOf" in new:  # then the branches may overlap
            new["anyOf"] = new.pop("oneOf")
        if isinstance(needed := new.pop("required", None), list):
            # A read-only field is required only in answers.
            fields = {
                name: resolved(s, self.document) for name, s in new.get("properties", {}).items()
            }
            answers_only = [
                n for n, s in fields.items() if isinstance(s, dict) and s.get("readOnly")
            ]
            new["required"] = [name for name in dict.fromkeys(needed) if name not in answers_only]
        if "pattern" in new and not _python_reads(new["pattern"]):
            del new["pattern"]  # which the server still enforces
        return new

    def _name(self, reference: Any) -> str:
        _pointed_at(reference, self.document)
        if reference not in self.names:
            name = re.sub(r"[^\w.-]", "_", reference.rpartition("/")[2], flags=re.ASCII)
            taken = set(self.names.values())
            while name in taken:
                name += "_"
            self.names[reference] = name
            self.references.append(reference)
        return self.names[reference]

    def _value(self, value: Any) -> Any:
        self._count()
        if isinstance(value, dict):
            return {key: self._value(item) for key, item in value.items()}
        return [self._value(item) for item in value] if isinstance(value, list) else value

    def _count(self) -> None:
        self.parts += 1
        if self.parts > _MOST_PARTS:
            raise Inexpressible(f"its schema has more than {_MOST_PARTS:,} parts")


def _or_null(schema: Schema) -> Schema:
    if isinstance(schema.get("type"), str) and not schema.keys() & {*_MANY, "$ref", "enum"}:
        return {**schema, "type": list(dict.fromkeys([schema["type"], "null"]))}
    return {"anyOf": [schema, {"type": "null"}]}


def _python_reads(pattern: str) -> bool:
    try:
        re.compile(pattern)
    except (re.error, OverflowError):
        return False
    return True
