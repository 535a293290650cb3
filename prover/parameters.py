"""The inputs that a proof for all inputs is about, so that a run's can be checked without one."""

from collections.abc import Collection, Mapping
from typing import Any

from clauz3._types.kinds import Kind, conform


def describe(kinds: Mapping[str, Kind], optional: Collection[str]) -> dict[str, Any] | None:
    """As JSON. None if a type is a class of rows or an enum, which JSON cannot name."""
    if any(part.schema for kind in kinds.values() for part in kind.parts()):
        return None
    return {"kinds": {n: _as_json(kind) for n, kind in kinds.items()}, "optional": sorted(optional)}


def takes(proof: Mapping[str, Any], inputs: Mapping[str, Any]) -> bool:
    """Whether the proof is known to hold for these inputs."""
    if not (parameters := proof.get("parameters")):
        return False
    kinds = parameters["kinds"]
    if not kinds.keys() - parameters["optional"] <= inputs.keys() <= kinds.keys():
        return False
    try:
        for name, value in inputs.items():
            conform(_as_kind(kinds[name]), value)
    except TypeError:
        return False
    return True


def _as_json(kind: Kind) -> list[Any]:
    return [kind.name, [*map(_as_json, kind.args)], [*kind.values]]


def _as_kind(data: list[Any]) -> Kind:
    name, args, values = data
    return Kind(name, tuple(map(_as_kind, args)), values=tuple(values))
