from datetime import datetime, timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.timesince import timeuntil

from approvals.base import roles
from approvals.base.earlier_runs import changes_things
from approvals.governance.rules.resolving import ResolvedRule, read
from approvals.models import Rule
from approvals.web import characters
from approvals.web.pages.calls import sentences, values
from approvals.web.pages.request import stops
from approvals.web.pages.rules import loose_ends
from approvals.web.pages.tool_names import tools_in_words
from clauz3._contracts.sentences import in_words
from clauz3._types import wire
from records import readable

register = template.Library()
register.filter(changes_things)
register.filter("is_admin", roles.is_admin)
register.filter("may_audit", roles.may_audit)
register.filter("loose_ends", loose_ends.of)
register.filter("shows_reads", loose_ends.shows_reads)
register.filter("lines_in_words", stops.lines_in_words)

_UNDOING = {
    "reversible": "can be undone",
    "compensatable": "can be made up for, but not undone",
    "irreversible": "cannot be undone",
}
_COVERAGE = {
    "covered": "covered",
    "recommended_gap": "partly covered",
    "silent_gap": "no guarantee",
    "required_gap": "required guarantee not stated",
}


@register.filter
def visible(text: object) -> SafeString:
    """Escape text and reveal hidden characters. Use it on any text that an agent can influence."""
    return characters.visible(str(text))


@register.filter
def visible_lines(lines: list[str]) -> SafeString:
    """As `visible`, with each item on its own line."""
    return characters.visible("\n".join(lines))


@register.filter
def journalled(text: str) -> SafeString:
    """A call's answer, from the JSON text that the journal keeps."""
    return values.html(wire.loads(text))


@register.filter
def unescaped(text: str) -> SafeString:
    """JSON text, with its letters as people read them."""
    return characters.visible(readable.unescaped(text))


@register.filter
def returned(result: object) -> SafeString:
    return characters.visible(readable.result(result))


@register.filter
def sentence(parts: list[dict[str, str]]) -> SafeString:
    """A guarantee, with the agent's values set off from the layer's words."""
    return sentences.html(parts)


def _names(parts: list[dict[str, str]]) -> SafeString:
    """Tools' ids and agents' names, as they are."""
    return sentence([{"code": p["value"]} if "value" in p else p for p in parts])


@register.filter
def tools_joined(names: list[str], last: str) -> SafeString:
    return _names(tools_in_words(names, last))


@register.filter
def either(names: list[str]) -> SafeString:
    return _names(in_words(names, "or"))


@register.filter
def all_of(names: list[str]) -> SafeString:
    return _names(in_words(names, "and"))


@register.filter
def as_rule(definition: dict[str, Any]) -> ResolvedRule:
    return read([Rule(**definition | {"expires_at": None})])[0]


@register.filter
def fate(action: str) -> str:
    by_rules = {"approve": "approved", "deny": "denied", "review": "sent to a person"}
    return (by_rules | {"route": "approved by its route"})[action]


@register.filter
def pairs(mapping: dict[str, object]) -> list[tuple[str, object]]:
    """In a template, `mapping.items` would find a parameter that is named "items"."""
    return list(mapping.items())


@register.filter
def coverage_label(status: str) -> str:
    return _COVERAGE[status]


@register.filter
def undoing(reversibility: str) -> str:
    return _UNDOING[reversibility]


@register.filter
def time_left(until: datetime) -> str:
    soon = until - timezone.now() < timedelta(minutes=1)
    return "under a minute" if soon else timeuntil(until, timezone.now(), depth=2)


@register.filter
def is_soon(until: datetime) -> bool:
    return until - timezone.now() < timedelta(hours=1)
