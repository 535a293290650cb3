"""The audit chain: each event's hash covers the hash of the event before it."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from records.hashing import hash_fields, hash_text

VERSION = 1
ERASED = "request.erased"  # its content says how many events' content was erased, and stays


class Head(NamedTuple):
    """The last event of a chain."""

    seq: int
    hash: str


GENESIS = Head(0, "sha256:" + "0" * 64)


@dataclass(kw_only=True)  # not frozen, which would triple the time to make one
class Event:
    """Store each field as it is. `at` is text, so that no database can round it."""

    v: int
    seq: int
    at: str
    kind: str
    actor: str
    subject: str
    content_hash: str
    prev: str
    hash: str
    content: str | None  # exact ASCII JSON text. Outside the hash, so that it can be erased.

    @property
    def head(self) -> Head:
        return Head(self.seq, self.hash)

    def expected_hash(self) -> str:
        return hash_fields(
            {
                "v": self.v,
                "seq": self.seq,
                "at": self.at,
                "kind": self.kind,
                "actor": self.actor,
                "subject": self.subject,
                "content_hash": self.content_hash,
                "prev": self.prev,
            }
        )


def next_event(
    head: Head, *, at: datetime, kind: str, actor: str, subject: str, content: object
) -> Event:
    """The event that follows `head`. `content` is any JSON data."""
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    event = Event(
        v=VERSION,
        seq=head.seq + 1,
        at=timestamp(at),
        kind=kind,
        actor=actor,
        subject=subject,
        content_hash=hash_text(text),
        prev=head.hash,
        hash="",
        content=text,
    )
    return replace(event, hash=event.expected_hash())


def timestamp(at: datetime) -> str:
    """The one spelling of a time in the chain: UTC, to the microsecond."""
    return at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
