"""The layers as a program sees them: the same names, with no code of the layers behind them."""

import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from clauz3._types import wire
from clauz3._types.kinds import kind_of
from clauz3._types.rows import schema_id

if TYPE_CHECKING:
    from clauz3._layers.catalogue import Catalogue, Layer

Ask = Callable[[str, tuple[Any, ...], dict[str, Any]], object]


def describe(catalogue: "Catalogue", layers: list["Layer"]) -> dict[str, Any]:
    """In the worker: what `install` needs for these layers, as JSON data."""
    return _described(catalogue, *layers)


@functools.lru_cache(maxsize=16)  # most programs use the same few sets of layers
def _described(catalogue: "Catalogue", *layers: "Layer") -> dict[str, Any]:
    exports = {
        module: members
        for module, members in catalogue.modules.items()
        if catalogue.layer_of(module) in (None, *layers)
    }
    members = [member for each in exports.values() for member in each.values()]
    ids = [member.id for member in members if not isinstance(member, type)]
    classes: dict[type, list[Any]] = {}

    def add(schema: type) -> None:
        """After the classes that it is made from."""
        if schema not in classes and schema in catalogue.schemas.values():
            *inner, _ = (part.schema for part in kind_of(schema).parts())
            for each in (*schema.__bases__, *inner):
                add(each)
            bases = [schema_id(base) for base in schema.__bases__ if base in classes]
            classes[schema] = [wire.describe(schema), bases]

    for schema in catalogue.schemas.values():
        if schema in members or catalogue.layer_of(schema.__module__) in layers:
            add(schema)
    return {
        "schemas": list(classes.values()),
        "tools": [tool for tool in ids if tool in catalogue.tools],
        "modules": {
            module: {
                name: schema_id(member) if isinstance(member, type) else member.id
                for name, member in each.items()
            }
            for module, each in exports.items()
        },
    }


def install(description: dict[str, Any], ask: Ask) -> dict[str, type]:
    """In the child: make the layers' modules importable, and return their rows and enums."""
    schemas: dict[str, type] = {}
    for each, bases in description["schemas"]:
        schemas[each[0]] = wire.rebuild(each, schemas, tuple(schemas[base] for base in bases))
    members = {**schemas, **{tool: _tool(tool, ask) for tool in description["tools"]}}
    for name, exported in sorted(description["modules"].items()):
        module = sys.modules[name] = ModuleType(name)
        vars(module).update({key: members.get(id_, _contract) for key, id_ in exported.items()})
        package, _, bare = name.rpartition(".")
        if package:
            vars(sys.modules[package]).setdefault(bare, module)
    return schemas


def _tool(tool: str, ask: Ask) -> Callable[..., object]:
    def call(*args: Any, **kwargs: Any) -> object:
        return ask(tool, args, kwargs)

    return call


def _contract(*args: object, **kwargs: object) -> None:
    """Guarantees are enforced from the receipt, so what the program says here has no effect."""
