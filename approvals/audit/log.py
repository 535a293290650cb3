"""Append to the audit chain, and read it out."""

from collections.abc import Iterator
from typing import Literal

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from approvals.models import Agent, AuditEvent
from records.audit import GENESIS, Event, Head, next_event

Actor = User | Agent | Literal["anonymous"] | None  # None is the service itself

CHANNEL = "clauz3_audit"  # on Postgres, each event's subject is announced here
_CHAIN_LOCK = int.from_bytes(b"clauz3")
_BATCH = 2000


def record(kind: str, actor: Actor, subject: str, /, **content: object) -> Head:
    """Add an event, in the transaction of the change that it describes.

    Take any row locks first: the chain stays locked from here until the commit.
    """
    if not connection.in_atomic_block:
        raise RuntimeError("An audit event must commit together with its change.")
    if connection.vendor == "postgresql":  # on SQLite, a transaction is already the only writer
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_advisory_xact_lock(%s), pg_notify(%s, %s)",
                [_CHAIN_LOCK, CHANNEL, subject],
            )
    event = next_event(
        head(), at=timezone.now(), kind=kind, actor=name_of(actor), subject=subject, content=content
    )
    AuditEvent.objects.create(**vars(event))
    return event.head


def lock() -> None:
    """Take the chain's lock early, so that no audited change can commit until this one has."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])


def head() -> Head:
    last = AuditEvent.objects.values_list("seq", "hash").last()
    return Head(*last) if last else GENESIS


def events(after: int = 0) -> Iterator[Event]:
    """The log to its end, in batches, so that no cursor stays open for a slow reader."""
    # Twice, because an erasure while we read is announced beyond what was the end at first.
    for _ in range(2):
        end = head().seq
        while rows := list(
            AuditEvent.objects.filter(seq__gt=after, seq__lte=end).values()[:_BATCH]
        ):
            yield from (Event(**row) for row in rows)
            after = rows[-1]["seq"]


def name_of(actor: Actor) -> str:
    if actor is None or isinstance(actor, str):
        return actor or "system"
    return f"agent:{actor.name}" if isinstance(actor, Agent) else f"person:{actor.username}"
