"""Append to the audit chain, and read it out."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Literal

from django.contrib.auth.models import User
from django.db import connection
from django.utils import timezone

from approvals.models import Agent, AuditEvent
from records.audit import GENESIS, Event, Head, next_event

Actor = User | Agent | Literal["anonymous"] | None  # None means the service itself

CHANNEL = "clauz3_audit"  # on Postgres, each event's kind and subject are announced here
_CHAIN_LOCK = int.from_bytes(b"clauz3")
_BATCH = 2000
_ROWS = AuditEvent.objects.values()
_TABLE, _COLUMNS = AuditEvent._meta.db_table, [each.name for each in fields(Event)]
_INSERT = (
    f"INSERT INTO {_TABLE} ({', '.join(_COLUMNS)}) VALUES ({', '.join('%s' for _ in _COLUMNS)})"
)


def record(kind: str, actor: Actor, subject: str, /, **content: object) -> Head:
    """Add an event, in the transaction of the change that it describes.

    Take any row locks first: the chain stays locked from here until the commit.
    """
    if not connection.in_atomic_block:
        raise RuntimeError("An audit event must commit together with its change.")
    with connection.cursor() as cursor:  # raw SQL, for speed: this holds the chain's lock
        if connection.vendor == "postgresql":  # SQLite has one writer, so it needs no lock
            cursor.execute(
                "SELECT pg_advisory_xact_lock(%s), pg_notify(%s, %s)",
                [_CHAIN_LOCK, CHANNEL, f"{kind} {subject}"],
            )
        about = {"kind": kind, "actor": name_of(actor), "subject": subject}
        event = next_event(head(), at=timezone.now(), content=content, **about)
        cursor.execute(_INSERT, list(vars(event).values()))
    return event.head


def lock() -> None:
    """Take the chain's lock early, so that no audited change can commit until this one has."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_CHAIN_LOCK])


def head() -> Head:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT seq, hash FROM {_TABLE} ORDER BY seq DESC LIMIT 1")
        last = cursor.fetchone()
    return Head(*last) if last else GENESIS


def events(after: int = 0) -> Iterator[Event]:
    """Yield the events after `after`, in batches, so a slow reader holds no cursor open."""
    # The second pass picks up the events that record any erasure made during the first.
    for _ in range(2):
        end = head().seq
        while after < end and (rows := list(_ROWS.filter(seq__gt=after)[:_BATCH])):
            yield from (Event(**row) for row in rows)
            after = rows[-1]["seq"]


def name_of(actor: Actor) -> str:
    if actor is None or isinstance(actor, str):
        return actor or "system"
    return f"agent:{actor.name}" if isinstance(actor, Agent) else f"person:{actor.username}"
