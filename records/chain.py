"""Checks a chain, an event at a time, in memory that does not grow with it."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from records.audit import ERASED, GENESIS, Event, Head
from records.hashing import hash_fields, hash_text


class Broken(ValueError):
    """What is wrong at this point of the chain."""


@dataclass
class Chain:
    head: Head = GENESIS
    erased: int = 0  # events that came without their content
    # Erasures less those announced, by a hash of the subject that no forger can foresee.
    unannounced: dict[str, int] = field(default_factory=dict)
    salt: str = field(default_factory=secrets.token_hex)
    # Heads that the service signed earlier, and that someone kept. Each must be in the chain.
    anchors: dict[int, set[str]] = field(default_factory=dict)

    def expect(self, heads: Iterable[Head]) -> None:
        for seq, signed in heads:
            self.anchors.setdefault(seq, set()).add(signed)

    def add(self, event: Event) -> None:
        if event.seq != self.head.seq + 1:
            raise Broken(f"expected event {self.head.seq + 1}, found event {event.seq}")
        if not _intact(event):
            raise Broken(f"event {event.seq} was altered: it does not match its hashes")
        if event.prev != self.head.hash:
            raise Broken(f"event {event.seq} does not follow from the event before it")
        if event.seq in self.anchors and self.anchors[event.seq] != {event.hash}:
            raise Broken(f"the log was rewritten: a kept document names another event {event.seq}")
        self.head = event.head
        if event.content is None:
            if not event.subject.startswith("clr_") or event.kind == ERASED:
                raise Broken(f"event {event.seq} lacks its content, and is not of a kind to erase")
            self.erased += 1
            self._count(event.subject, 1)
        elif event.kind == ERASED:
            self._count(event.subject, -_announced(event.content))

    def _count(self, subject: str, erased: int) -> None:
        bucket = hash_fields({"salt": self.salt, "subject": subject})[-3:]
        self.unannounced[bucket] = self.unannounced.get(bucket, 0) + erased

    def finish(self) -> None:
        if (last := max(self.anchors, default=0)) > self.head.seq:
            raise Broken(f"the log ends at event {self.head.seq}, but a kept document names {last}")
        if missing := sum(each for each in self.unannounced.values() if each > 0):
            raise Broken(f"content is missing from events whose erasure is not recorded: {missing}")


def _intact(event: Event) -> bool:
    try:
        return event.hash == event.expected_hash() and (
            event.content is None or hash_text(event.content) == event.content_hash
        )
    except ValueError:  # text that we could never have hashed, such as a lone surrogate
        return False


def _announced(content: str) -> int:
    try:
        return int(json.loads(content)["events"])
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return 0
