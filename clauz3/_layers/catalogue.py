"""The loaded layers, with their tools and contracts."""

import difflib
import hashlib
import inspect
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from clauz3._declarations.decorators import Settings
from clauz3._layers.tools import Tool, written
from clauz3._types.rows import Row, is_schema
from clauz3.policy import DomainPolicy
from clauz3.spec import ContractSpec, Wording

GENERAL = "clauz3.calls"


@dataclass(frozen=True, eq=False)
class Contract:
    name: str
    layer: str
    doc: str
    signature: inspect.Signature
    parameters: dict[str, Any]  # annotations, `object` where there is none
    wording: Wording
    function: Callable[..., ContractSpec]

    @property
    def id(self) -> str:
        return f"{self.layer}.{self.name}"

    @property
    def is_general(self) -> bool:
        """Whether it is one of `clauz3.calls`, which suit any tool and belong to no layer."""
        return self.function.__module__ == GENERAL

    @property
    def written(self) -> str:
        return written(self.name, self.signature, self.parameters)

    @property
    def outline(self) -> str:
        """Its sentence, with a blank for each argument."""
        text = self.wording.sentence or self.wording.description or self.doc or self.id
        text = re.sub(r"\{\w+:[^/}]*/([^}]*)\}", r"… \1", text.partition("\n\n")[0])
        return re.sub(r"\{\w+\}\.?", "…", text)


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    package: str  # what programs import, such as tools.email.trusted
    title: str
    summary: str
    secrets: tuple[str, ...]  # the environment variables that only run workers need
    source_digest: str
    imports: frozenset[str]  # the modules that its source names
    summed: frozenset[str]  # the fields that its contracts add up
    policies: tuple[DomainPolicy, ...]
    settings: Callable[[], Settings]
    uses_trusted: bool  # a layer that does not may name effects by their deal markers

    @property
    def digest(self) -> str:
        """Covers the loaded source and the settings as they are now."""
        text = json.dumps([self.source_digest, dict(self.settings().values)], sort_keys=True)
        return "sha256:" + hashlib.sha256(text.encode()).hexdigest()

    @property
    def recommended(self) -> set[str]:
        return {name for policy in self.policies for group in policy.recommended for name in group}

    @property
    def required(self) -> set[str]:
        return {name for policy in self.policies for name in policy.required}

    def holds(self, module: str) -> bool:
        return f"{module}.".startswith(f"{self.package}.")


@dataclass(eq=False)
class Catalogue:
    layers: dict[str, Layer] = field(default_factory=dict)
    tools: dict[str, Tool] = field(default_factory=dict)
    # The tools that have each name or deal marker, so that a proof need not look through them all.
    known_as: dict[str, tuple[Tool, ...]] = field(default_factory=dict)
    contracts: dict[str, Contract] = field(default_factory=dict)
    schemas: dict[str, type] = field(default_factory=dict)  # row and enum classes, by `schema_id`
    # All that a program may import from the layers. Packages are keys too.
    modules: dict[str, dict[str, Tool | Contract | type]] = field(default_factory=dict)
    off: dict[str, str] = field(default_factory=dict)  # why each of these packages is not loaded

    def layer_of(self, module: str) -> Layer | None:
        return next((layer for layer in self.layers.values() if layer.holds(module)), None)

    def tool_named(self, name: object) -> Tool:
        """By its id. Raises ValueError."""
        if type(name) is str and name in self.tools:
            return self.tools[name]
        near = difflib.get_close_matches(str(name)[:200], self.tools, 1)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise ValueError(f"must be a tool, and no loaded layer has {name!a:.80}.{hint}")

    def rows_of(self, layer: Layer) -> list[type[Row]]:
        own = (each for each in self.schemas.values() if layer.holds(each.__module__))
        return [each for each in own if is_schema(each)]

    def row_named(self, name: str) -> type[Row]:
        """By its id, its class's name, or the `__table__` that it may have. Raises ValueError."""
        rows = {key: each for key, each in self.schemas.items() if is_schema(each)}
        found = [
            each
            for key, each in rows.items()
            if name in (key, each.__name__, vars(each).get("__table__"))
        ]
        if len(found) != 1:
            known = ", ".join(sorted(rows)) or "the layers have none"
            raise ValueError(f"must name one row class ({known}), not {json.dumps(name[:80])}")
        return found[0]

    def totalled(self, tool: Tool) -> list[str]:
        """The parameters that every worst case adds up: numbers that some layer's contract sums."""
        summed = {name for layer in self.layers.values() for name in layer.summed}
        names = summed | {
            each.name for event in tool.events for f, each in vars(event).items() if f in summed
        }
        return [
            name
            for name, kind in tool.parameters.items()
            if name in names and kind.name in ("int", "float", "Decimal")
        ]
