"""What a reviewer should look at twice, before the Approve button."""

from collections.abc import Iterator
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.base.layers import catalogue
from approvals.governance.rules import probing, resolving
from approvals.models import Request, Rule
from approvals.web.pages.calls import values
from approvals.web.pages.calls.naming import naming
from clauz3._types import wire
from records import characters, readable

_MOST_NAMED = 10


def odd_addresses(request: Request, inputs: object = None) -> list[tuple[str, str]]:
    """Addresses and hosts that are not plain ASCII, each with the names of its odd characters."""
    given = [inputs, request.steps, request.worst_case]
    found: dict[str, dict[str, None]] = {}
    for text in set(readable.texts_in([*given, [each["args"] for each in request.guarantees]])):
        for at, address in characters.odd_in_addresses(text).items():
            found.setdefault(address, {})[characters.described(text[at])] = None
    return [(address, ", ".join(found[address])) for address in sorted(found)[:_MOST_NAMED]]


def outside_the_rule(request: Request, nearest: dict[str, Any] | None) -> list[SafeString]:
    """The values in its worst case that the nearest rule does not allow."""
    if not nearest or all(each["proved"] for each in nearest["clauses"]):
        return []
    rules = resolving.read(Rule.objects.filter(name=nearest["name"], version=nearest["version"]))
    found = []
    for tool_id, path, listed in _listed_values(request):
        named = naming(tool_id)
        barred = [
            values.html(each, named.unit(path))
            for each in listed
            if rules and named.tool
            if probing.forbids(rules[0].guarantees, named.tool, path, _decoded(each))
        ]
        if barred:
            more = f" and {len(barred) - _MOST_NAMED:,} more" * (len(barred) > _MOST_NAMED)
            shown = values.joined(barred[:_MOST_NAMED], ", ")
            found.append(format_html("the {} {}{}", named.noun_for(path), shown, more))
    return found


def _listed_values(request: Request) -> Iterator[tuple[str, str, list[Any]]]:
    for entry in request.worst_case:
        for argument in entry["arguments"]:
            yield entry["tool"], argument["name"], argument.get("values", [])


def _decoded(data: Any) -> Any:
    return wire.decode(data, catalogue().schemas)
