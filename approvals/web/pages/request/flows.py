"""Where a request's data goes, in words."""

from dataclasses import dataclass
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from approvals.base.layers import catalogue
from approvals.web.pages.calls import values
from approvals.web.pages.calls.naming import Naming, naming
from clauz3.spec import OUTPUT

Json = dict[str, Any]


@dataclass(frozen=True)
class Flows:
    leaving: dict[str, list[SafeString]]  # by a heading that names the two layers
    others: list[SafeString]


def in_words(flows: list[Json], steps: list[Json] | None) -> Flows:
    """Data leaves if one layer's text or numbers may be in what is given to another."""
    found = Flows({}, [])
    for flow in sorted(flows, key=_order):
        sink = naming(flow["tool"])
        parts = [each for each in flow["sources"] if each["made_from"]]
        foreign = [each for each in parts if _leaves(each, flow)]
        own = [each for each in parts if each not in foreign]
        deciding = [each for each in flow["sources"] if not each["made_from"]]
        is_foreign = any(_leaves(each, flow) for each in deciding)
        if foreign:
            origins = " and ".join(dict.fromkeys(_layer(each["tool"]) for each in foreign))
            heading = f"Data from {origins} leaves through {_layer(sink.id)}"
            said = _said(sink, flow["argument"], "is made from", foreign, in_full=False)
            found.leaving.setdefault(heading, []).append(said)
        is_worth_saying = not sink.only_reads and not _is_plain_from(steps, flow)
        if own and is_worth_saying:
            found.others.append(_said(sink, flow["argument"], "is made from", own))
        if flow["argument"] is None and _are_named_already(deciding, flow, flows):
            continue
        if deciding and not parts and (is_foreign or is_worth_saying):
            verb = "depends only on a count or a test of" if flow["argument"] else "depends on"
            found.others.append(_said(sink, flow["argument"], verb, deciding))
        elif is_foreign:
            found.others.append(_said(sink, flow["argument"], "depends on", deciding))
    return found


def leaves(flows: list[Json] | None) -> bool:
    return any(
        source["made_from"] and _leaves(source, flow)
        for flow in flows or ()
        for source in flow["sources"]
    )


def made_from(flows: list[Json] | None, tool_id: str, argument: str) -> SafeString:
    """Such as "Invoices: name, email". Empty if no answer's data can be in it."""
    own = (each for each in flows or () if (each["tool"], each["argument"]) == (tool_id, argument))
    return _listed([each for flow in own for each in flow["sources"] if each["made_from"]])


def _are_named_already(sources: list[Json], flow: Json, flows: list[Json]) -> bool:
    """Whether that tool's arguments are made from all of these, which says more."""
    own = (each for each in flows if each["tool"] == flow["tool"])
    named = {(e["tool"], e["rows"]) for each in own for e in each["sources"] if e["made_from"]}
    return all((each["tool"], each["rows"]) in named for each in sources)


def _is_plain_from(steps: list[Json] | None, flow: Json) -> bool:
    """Whether the list of calls shows it already, having a name for each gap in that argument."""
    own = [each["arguments"] for each in steps or () if each["tool"] == flow["tool"]]
    return bool(own) and not values.has_key([e.get(flow["argument"]) for e in own], {"$gap"})


def _order(flow: Json) -> tuple[bool, str, int]:
    return flow["tool"] == OUTPUT, flow["tool"], naming(flow["tool"]).position(flow["argument"])


def _leaves(source: Json, flow: Json) -> bool:
    return flow["tool"] != OUTPUT and naming(source["tool"]).layer != naming(flow["tool"]).layer


def _layer(tool_id: str) -> str:
    name = naming(tool_id).layer
    return f"“{catalogue().layers[name].title if name in catalogue().layers else name}”"


def place(sink: Naming, argument: str | None, in_full: bool = True) -> str:
    """Where a flow ends, such as "the message in “Send an email”"."""
    if sink.id == OUTPUT:
        return "what the agent gets back"
    if argument is None:
        return f"whether and how often it does “{sink.title}”"
    return f"the {sink.noun_for(argument)}" + f" in “{sink.title}”" * in_full


def _said(
    sink: Naming, argument: str | None, verb: str, sources: list[Json], in_full: bool = True
) -> SafeString:
    return format_html(
        "{} {} {}.", capfirst(place(sink, argument, in_full)), verb, _listed(sources)
    )


def _listed(sources: list[Json]) -> SafeString:
    return values.joined(dict.fromkeys(map(_source, sources)), "; and ")


def _source(source: Json) -> SafeString:
    answer = f"the answer of “{naming(source['tool']).title}”"
    name = values.marked(source["rows"]) if source["rows"] else answer
    if not source["made_from"] or not (source["fields"] or source["rows"]):
        return format_html("{}", name)
    if source["whole"]:
        return format_html("{}: <strong>all of it</strong>", name)
    fields = values.joined(map(values.marked, source["fields"]), ", ")
    return format_html("{}: {}", name, fields) if fields else format_html("{}", name)
