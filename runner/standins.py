"""The layers as a program sees them: the same names, with no code of the layers behind them."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from clauz3.rows import FIELD_TYPES, Row, fields_of, schema_id

if TYPE_CHECKING:
    from clauz3.catalogue import Catalogue

Ask = Callable[[str, tuple[Any, ...], dict[str, Any]], object]


def describe(catalogue: "Catalogue") -> dict[str, Any]:
    """In the worker: what `install` needs, as JSON data."""
    bases_first = sorted(catalogue.schemas.values(), key=lambda schema: len(schema.__mro__))
    return {
        "schemas": [
            [
                schema_id(schema),
                [schema_id(base) for base in schema.__bases__ if base in bases_first],
                fields_of(schema),
            ]
            for schema in bases_first
        ],
        "tools": list(catalogue.tools),
        "modules": {
            module: {
                name: schema_id(member) if isinstance(member, type) else member.id
                for name, member in members.items()
            }
            for module, members in catalogue.modules.items()
        },
    }


def install(description: dict[str, Any], ask: Ask) -> dict[str, type[Row]]:
    """In the child: make the layers' modules importable, and return their row classes."""
    schemas: dict[str, type[Row]] = {}
    for name, bases, fields in description["schemas"]:
        home, _, bare = name.partition(":")
        annotations = {field: FIELD_TYPES[kind] for field, kind in fields.items()}
        schemas[name] = type(
            bare,
            tuple(schemas[base] for base in bases) or (Row,),
            {"__annotations__": annotations, "__module__": home},
        )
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
