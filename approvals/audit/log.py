"""Append to the audit chain, and read it out."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from approvals.models import Agent, AuditEvent
from records.audit import GENESIS, Event, Head, next_event

Actor = User | Agent | None  # None is the service itself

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
        head(), at=timezone.now(), kind=kind, actor=_name(actor), subject=subject, content=content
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


def events() -> Iterator[Event]:
    """The log as it stands now, in batches, so that no cursor stays open for a slow reader."""
    end = head().seq
    for start in range(0, end, _BATCH):
        batch = AuditEvent.objects.filter(seq__gt=start, seq__lte=min(start + _BATCH, end))
        yield from (Event(**row) for row in batch.values())


def _name(actor: Actor) -> str:
    if actor is None:
        return "system"
    return f"agent:{actor.name}" if isinstance(actor, Agent) else f"person:{actor.username}"
