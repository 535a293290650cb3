"""What an approve rule leaves unlimited, in words."""

from collections.abc import Iterator, Sequence

from approvals.base.layers import catalogue
from approvals.governance.rules import probing
from approvals.governance.rules.resolving import ResolvedRule
from approvals.models import Action
from approvals.web.pages.calls.naming import Naming
from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.tools import Tool

_MOST_SAID = 12


def of(resolved: ResolvedRule) -> list[str]:
    if resolved.rule.action != Action.APPROVE:
        return []
    clauses, known = resolved.guarantees, catalogue().tools
    tools = [known[each] for each in resolved.rule.tools if each in known]
    tools = [each for each in tools if probing.most_calls(clauses, each) != 0]
    found = [line for each in tools if not each.read_only for line in _of_tool(clauses, each)]
    found += _of_flows(clauses, tools)
    if (more := len(found) - _MOST_SAID) > 1:
        found[_MOST_SAID:] = [f"And {more:,} more of the kind."]
    return found


def _of_tool(clauses: Sequence[Guarantee], tool: Tool) -> Iterator[str]:
    named = Naming(tool.id, tool)
    if probing.most_calls(clauses, tool) is None:
        yield f"Nothing limits how often it does “{named.title}”."
    for path in dict.fromkeys([*tool.units, *catalogue().totalled(tool)] or tool.numbers):
        if not probing.limits_amount(clauses, tool, path):
            yield f"Nothing limits the {named.noun_for(path)} in “{named.title}”."
    # Who gets it or, failing that, what its first label names: a file, say.
    path = tool.recipient[0] if tool.recipient else next(iter(tool.labels), "")
    is_text = path in tool.parameters and tool.parameters[path].name == "str"
    if is_text and not probing.limits_text(clauses, tool, path):
        yield f"Nothing limits the {named.noun_for(path)} in “{named.title}”."


def _of_flows(clauses: Sequence[Guarantee], tools: list[Tool]) -> Iterator[str]:
    """One line for each pair of layers."""
    barred = {
        (each.arguments["source"], each.arguments["sink"])
        for each in clauses
        if each.contract.id == "calls.never_flows"
    }
    by_layer: dict[str, list[Tool]] = {}
    for tool in tools:
        by_layer.setdefault(tool.layer, []).append(tool)
    for origin, own in by_layer.items():
        sources = [each for each in own if each.returns.name != "None"]
        for sinks in (each for layer, each in by_layer.items() if layer != origin):
            pairs = ((a, b) for a in sources for b in sinks if b.parameters)
            if pair := next(((a, b) for a, b in pairs if (a.id, b.id) not in barred), None):
                source, sink = (Naming(each.id, each).title for each in pair)
                yield f"What “{source}” answers may leave through “{sink}”."
