"""Draft rules: one that allows what a request did and no more, and one that allows reading."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from approvals.base.layers import catalogue
from approvals.governance.rules import editing, probing
from approvals.models import Action, Request
from clauz3._contracts.guarantees import BadGuarantee, Guarantee, state
from clauz3._contracts.json_form import clause_of
from clauz3._layers.tools import Tool

Wanted = tuple[str, list[Any]]  # one of `clauz3.calls`, and its arguments


def reading_rule() -> dict[str, Any]:
    """The admin ticks the tools. Its clause holds even if one of them changes something."""
    clause = clause_of(state(catalogue().contracts["calls.read_only"], [], {}, catalogue()))
    return {"name": "read-freely", "action": Action.APPROVE, "clauses": [clause]}


def rule_like(request: Request) -> dict[str, Any]:
    """Its guarantees, and then its worst case and its flows, since it may have promised little."""
    stated = []
    for each in request.guarantees:
        with suppress(BadGuarantee):  # its layer has changed since
            if not each["at_exit"] and not each["empty"]:
                stated.append(Guarantee.from_json(each, catalogue()))
    made = {each.call: each for each in stated}
    for name, arguments in [*_from_worst_case(request, stated), *_from_flows(request)]:
        with suppress(BadGuarantee):
            contract = catalogue().contracts[f"calls.{name}"]
            guarantee = state(contract, arguments, {}, catalogue())
            made.setdefault(guarantee.call, guarantee)
    clauses = [clause_of(each) for each in made.values()][: editing.MOST_CLAUSES]
    return {"agents": [request.agent.name], "tools": request.tools, "clauses": clauses}


def _from_worst_case(request: Request, stated: list[Guarantee]) -> Iterator[Wanted]:
    for worst in request.worst_case:
        tool = catalogue().tools.get(worst["tool"])
        if tool is None or tool.read_only:
            continue
        if worst["calls"] is not None and probing.most_calls(stated, tool) != worst["calls"]:
            yield "at_most", [tool.id, worst["calls"]]
        totals = {name: most for name, most in worst["totals"].items() if most is not None}
        yield from (("total_at_most", [tool.id, *each]) for each in totals.items())
        for argument in worst["arguments"]:
            if argument["name"] not in totals:
                yield from _from_argument(tool, argument, stated)


def _from_argument(tool: Tool, limits: dict[str, Any], stated: list[Guarantee]) -> Iterator[Wanted]:
    """What a mail says is left open. Who gets it, and how much, is not."""
    path, listed = limits["name"], limits.get("values", [])
    if listed and all(type(each) in (int, float) for each in listed):
        yield "between", [tool.id, path, min(listed), max(listed)]
    elif "min" in limits and "max" in limits:
        yield "between", [tool.id, path, limits["min"], limits["max"]]
    elif path == tool.text or probing.limits_text(stated, tool, path):
        return
    elif any(listed) and all(type(each) is str for each in listed):
        yield "only", [tool.id, path, listed]


def _from_flows(request: Request) -> Iterator[Wanted]:
    if request.flows is None:
        return
    found = {(source["tool"], flow["tool"]) for flow in request.flows for source in flow["sources"]}
    tools = [catalogue().tools[each] for each in request.tools if each in catalogue().tools]
    for source in (each for each in tools if each.returns.name != "None"):
        for sink in (each for each in tools if each.layer != source.layer and each.parameters):
            if (source.id, sink.id) not in found:
                yield "never_flows", [source.id, sink.id]
