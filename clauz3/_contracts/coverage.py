"""How well a program's guarantees cover the layers that it uses."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from clauz3._contracts.guarantees import Guarantee, state
from clauz3._layers.catalogue import Catalogue, Layer
from clauz3._layers.tools import Tool
from clauz3.policy import DomainPolicy

Status = Literal["required_gap", "silent_gap", "recommended_gap", "covered"]


@dataclass(frozen=True)
class Coverage:
    domain: str
    layer: str
    status: Status
    missing_required: list[str]
    missing_recommended: list[str]


def coverage(
    tools: Collection[Tool], guarantees: Sequence[Guarantee], catalogue: Catalogue
) -> list[Coverage]:
    entries = []
    for layer, policy in _triggered(tools, catalogue):
        stated = {
            each.contract.name
            for each in guarantees
            if each.contract.layer == layer.name and not each.required
        }
        required = [name for name in policy.required if name not in stated]
        recommended = [group[0] for group in policy.recommended if stated.isdisjoint(group)]
        status: Status = "covered"
        if required:
            status = "required_gap"
        elif not stated and not _limited_by_calls(layer, tools, guarantees):
            status = "silent_gap"
        elif recommended:
            status = "recommended_gap"
        entries.append(Coverage(policy.label, layer.name, status, required, recommended))
    return entries


def unlimited(tools: Collection[Tool], guarantees: Sequence[Guarantee]) -> list[Tool]:
    """The tools that change something, and that no guarantee of `clauz3.calls` is about."""
    limits = (each for each in guarantees if each.contract.is_general and not each.proof_only)
    limited = {tool for each in limits for tool in each.tools}
    return [tool for tool in tools if not tool.read_only and tool.id not in limited]


def _limited_by_calls(layer: Layer, tools: Collection[Tool], stated: Sequence[Guarantee]) -> bool:
    """A layer with a policy of its own must also be named, even if the program only reads it."""
    general = [each for each in stated if each.contract.is_general]
    used = {tool.id for tool in tools if tool.layer == layer.name}
    is_named = any(each.tools & used or each.contract.name == "read_only" for each in general)
    if not (is_named if layer.policies else general):
        return False
    return not any(tool.id in used for tool in unlimited(tools, stated))


def required_guarantees(
    tools: Collection[Tool], stated: Sequence[Guarantee], catalogue: Catalogue
) -> list[Guarantee]:
    """What the layers demand of any program that uses these tools, beyond what it states."""
    calls = {each.call for each in stated}
    demanded = (
        state(catalogue.contracts[f"{layer.name}.{name}"], (), {}, catalogue)
        for layer, policy in _triggered(tools, catalogue)
        for name in policy.required
    )
    missing = {each.call: each for each in demanded if each.call not in calls}
    return [replace(each, required=True) for each in missing.values()]


def _triggered(
    tools: Collection[Tool], catalogue: Catalogue
) -> Iterator[tuple[Layer, DomainPolicy]]:
    for layer in catalogue.layers.values():
        # In a policy, a name means the layer's own tool if it has one, and else any layer's.
        names = {
            tool.name
            for tool in tools
            if tool.layer == layer.name or f"{layer.name}.{tool.name}" not in catalogue.tools
        }
        policies = [policy for policy in layer.policies if names.intersection(policy.when_used)]
        if not layer.policies and any(tool.layer == layer.name for tool in tools):
            # A layer's silence must not hide that a program uses it and promises nothing.
            policies = [DomainPolicy((), (), (), layer.name)]
        for policy in policies:
            yield layer, policy
