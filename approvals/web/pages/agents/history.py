"""What an agent has asked for, and what was done to it."""

import json
from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.http import QueryDict

from approvals.governance.policies.visibility import visible_requests
from approvals.models import Agent, AuditEvent
from approvals.web.pages.paging import page_of
from approvals.web.pages.tool_names import counted_if_many

PAGE_SIZE = 10


class Change(NamedTuple):
    at: datetime
    by: str
    what: str


def of(agent: Agent, viewer: User, asked: QueryDict) -> dict[str, Any]:
    requests = visible_requests(viewer).filter(agent=agent).defer("program", "inputs")
    logged = AuditEvent.objects.filter(subject=agent.subject).order_by("-seq")
    events = page_of(logged, asked.get("events"), PAGE_SIZE)
    return {
        "requests": page_of(requests, asked.get("requests"), PAGE_SIZE),
        "events": events,
        "changes": [_change(each) for each in events.rows],
    }


def _change(event: AuditEvent) -> Change:
    by = "the service" if event.actor == "system" else event.actor.partition(":")[2]
    what = _in_words(event.kind, json.loads(event.content or "{}"))
    return Change(datetime.fromisoformat(event.at), by, what)


def _in_words(kind: str, content: dict[str, Any]) -> str:
    thing, _, verb = kind.partition(".")
    if thing == "token":
        holder = f" to {content['client']}" if "client" in content else ""
        return f"Token {content['token']}… {verb}{holder}"
    if "tools" not in content:
        return verb.capitalize()
    names = content["tools"]
    tools = "all tools" if names is None else counted_if_many(names) or "no tool"
    scopes = f"; scopes {', '.join(content['scopes'])}" if content["scopes"] else ""
    return f"{verb.capitalize()} (owned by {content['owner']}; may use {tools}{scopes})"
