"""Append to the audit chain, and read it out."""

from collections.abc import Iterator
from typing import Literal

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from approvals.base.sql import queries, rows
from approvals.base.sql.queries import head
from approvals.models import Agent, AuditEvent
from records.audit import GENESIS, Event, next_event

__all__ = ["Actor", "events", "head", "name_of", "record"]

Actor = User | Agent | Literal["anonymous"] | None  # None means the service itself

_BATCH = 2000
_ROWS = AuditEvent.objects.values()


def record(
    kind: str, actor: Actor, subject: str, /, *changes: rows.Write, **content: object
) -> bool:
    """Add an event, together with the change that it describes.

    That is these `changes`, or whatever else the caller's transaction writes. If the first of
    `changes` finds no row to change, nothing at all is written, and this returns False.
    """
    if not (changes or connection.in_atomic_block):
        raise RuntimeError("An audit event must commit together with its change.")
    about = {"kind": kind, "actor": name_of(actor), "subject": subject}
    if rows.on_postgres():  # which gives it its place in the chain, and its hash, at the commit
        event = next_event(GENESIS, at=timezone.now(), content=content, **about)
        return rows.write(*changes, queries.add_event(event, queries.UNSEALED))
    with rows.all_or_nothing():
        event = next_event(head(), at=timezone.now(), content=content, **about)
        return rows.write(*changes, queries.add_event(event))


def events(after: int = 0) -> Iterator[Event]:
    """Yield the events after `after`, in batches, so a slow reader holds no cursor open."""
    # The second pass picks up the events that record any erasure made during the first.
    for _ in range(2):
        end = head().seq
        while after < end and (batch := list(_ROWS.filter(seq__gt=after)[:_BATCH])):
            yield from (Event(**row) for row in batch)
            after = batch[-1]["seq"]


def name_of(actor: Actor) -> str:
    if actor is None or isinstance(actor, str):
        return actor or "system"
    return f"agent:{actor.name}" if isinstance(actor, Agent) else f"person:{actor.username}"
