"""A program's flows, as its proof gives them."""

import ast
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._programs import is_tool_error
from clauz3._types.kinds import Kind
from clauz3.spec import OUTPUT, NeverFlows
from prover.check.flows.memory import ANY, INPUT, NOTHING, GaveUp, Label, Value, labels
from prover.check.flows.statements import Reader
from prover.diagnostics import Unsupported
from prover.python.evaluator.syntax import all_nodes

Flow = dict[str, Any]
_MOST_FIELDS = 40
_LONGEST_FIELD = 60  # a key of untyped data is the agent's text


def flows_of(tree: ast.Module, catalogue: Catalogue, called: Collection[Tool]) -> list[Flow]:
    """`called` are all the tools that the program can call."""
    has_answers = any(tool.returns.name != "None" for tool in called)
    if not (has_answers or (called and any(map(is_tool_error, all_nodes(tree.body))))):
        return []
    return _flows(tree, catalogue, called, {}, [Label(tool.id, None) for tool in called])


def input_flows_of(
    tree: ast.Module, catalogue: Catalogue, called: Collection[Tool], inputs: Mapping[str, Kind]
) -> list[Flow]:
    """What each input may influence. This is a reading of its own, so no guarantee rests on it."""
    sources = [Label(INPUT, name, name) for name in inputs]
    return _flows(tree, catalogue, called, inputs, sources) if inputs else []


def _flows(
    tree: ast.Module,
    catalogue: Catalogue,
    called: Collection[Tool],
    inputs: Mapping[str, Kind],
    all_sources: list[Label],
) -> list[Flow]:
    ends = [
        (t.id, name) for t in sorted(called, key=lambda t: t.id) for name in (None, *t.parameters)
    ]
    try:
        reader = Reader(catalogue, tree)
        reader.read_program(inputs)
        found = {end: reader.sinks.get(end, NOTHING) for end in ends}
        found[OUTPUT, None] = labels(reader.output.cells.get(ANY, NOTHING))
    except (GaveUp, RecursionError, Unsupported):  # the last only of code that never runs
        found = dict.fromkeys([*ends, (OUTPUT, None)], frozenset(all_sources))
    ids = {each.tool for each in all_sources}
    return [
        {"tool": tool, "argument": argument, "sources": sources}
        for (tool, argument), value in found.items()
        if (sources := _sources(value, ids))
    ]


def _sources(value: Value, called: Collection[str]) -> list[dict[str, Any]]:
    grouped: dict[tuple[str, str | None], list[Label]] = defaultdict(list)
    for label in value:
        if label.tool in called:
            grouped[label.tool, label.rows].append(label)
    found = []
    for (tool, rows), own in sorted(grouped.items(), key=str):
        made = sorted({each.field for each in own if each.made_from})
        named = [each for each in made if 0 < len(each) <= _LONGEST_FIELD and each.isprintable()]
        named = named[:_MOST_FIELDS]
        source = {"tool": tool, "fields": named, "rows": rows}
        found.append(source | {"made_from": bool(made), "whole": len(named) < len(made)})
    return found


def breaches(clause: NeverFlows, flows: Iterable[Flow]) -> list[str]:
    """Each flow that the clause forbids, in words."""
    found = []
    for flow in (each for each in flows if each["tool"] == clause.sink):
        what = f"`{flow['argument']}` of {clause.sink}" if flow["argument"] else None
        what = what or (
            "the output" if clause.sink == OUTPUT else f"whether {clause.sink} is called"
        )
        for source in (each for each in flow["sources"] if each["tool"] == clause.source):
            how = "be made from" if source["made_from"] else "depend on"
            found.append(f"{what} may {how} what {clause.source} answers")
    return list(dict.fromkeys(found))
