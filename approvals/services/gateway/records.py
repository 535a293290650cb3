"""ProofPath's hash-chained records. Each is stored as the content of an audit event."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from approvals.base.audit import log
from approvals.base.sql import locks
from approvals.models import Agent, AuditEvent
from approvals.services.gateway.profile import Context, Reply
from records.hashing import hash_fields

_SUBJECT = "gateway"
FIELDS = (
    *("audit_id", "previous_hash", "intent_id", "causal_parent", "scope", "decision", "reason"),
    *("forwarded", "upstream_url", "upstream_status", "hash"),
)


@transaction.atomic
def append(
    agent: Agent, context: Context, reply: Reply, url: str, status: int | None, unrecorded: int
) -> str:
    """Returns the record's hash. `unrecorded` counts the like decisions that got no record."""
    context = context if reply.went else context.shortened()
    locks.take("gateway records")  # which are a chain of their own
    last = _events().last()
    record: dict[str, Any] = {
        "audit_id": str(uuid.uuid4()),
        "previous_hash": _record_of(last)["hash"] if last else "GENESIS",
        "intent_id": context.intent_id,
        "causal_parent": context.causal_parent,
        "scope": context.scope,
        "decision": reply.decision,
        "reason": reply.reason,
        "forwarded": status is not None,
        "upstream_url": url,
        "upstream_status": status,
    }
    sealed, request = hash_fields(record), reply.request and reply.request.id
    kind = f"gateway.{reply.decision.lower()}"
    record["hash"] = sealed
    log.record(kind, agent, _SUBJECT, request=request, record=record, unrecorded=unrecorded)
    return sealed


def lines() -> Iterator[str]:
    after = 0
    while events := list(_events().filter(seq__gt=after)[:1000]):
        records = ({name: each[name] for name in FIELDS} for each in map(_record_of, events))
        yield "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in records)
        after = events[-1].seq


def _events() -> QuerySet[AuditEvent]:
    return AuditEvent.objects.filter(subject=_SUBJECT).exclude(content=None)


def _record_of(event: AuditEvent) -> dict[str, Any]:
    return dict(json.loads(event.content or "")["record"])
