"""Describes a policy in words."""

from collections.abc import Mapping
from typing import Any

from approvals.models import Policy
from approvals.web.pages.tool_names import tools_in_words
from clauz3._contracts.sentences import Part, in_words


def sentence(definition: Mapping[str, Any]) -> list[Part]:
    agents, tools, count = definition["agents"], definition["tools"], definition["approvals"]
    parts: list[Part] = [{"text": "A request" if agents or tools else "Every request"}]
    if agents:
        parts += [{"text": " from "}, *in_words(agents, "or")]
    if tools:
        parts += [{"text": " that can call "}, *tools_in_words(tools, "or")]
    who = "one reviewer" if count == 1 else f"{count} different reviewers"
    parts.append({"text": f" needs the approval of {who}"})
    if definition["group"]:
        parts += [{"text": " in the group "}, {"value": definition["group"]}]
    return [*parts, {"text": "."}]


def terms(definition: Mapping[str, Any]) -> str:
    policy = Policy(
        **{field: definition[field] for field in Policy.DEFINED_BY if field in definition}
    )
    owner = "may not" if policy.owner_barred else "may"
    rule = "cannot" if policy.needs_people else "can"
    preview = "An approval must be of exactly what a preview showed. " * policy.needs_preview
    return f"{preview}The agent's owner {owner} approve. A rule {rule} approve in place of people."
