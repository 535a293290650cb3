"""Checks a chain, an event at a time, in memory that does not grow with it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from records.audit import ERASED, GENESIS, Event, Head
from records.hashing import hash_text


class Broken(ValueError):
    """What is wrong at this point of the chain."""


@dataclass
class Chain:
    head: Head = GENESIS
    erased: int = 0  # events that came without their content
    announced: int = 0  # how many the log says were erased
    first_erased: int = 0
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
            self.erased, self.first_erased = self.erased + 1, self.first_erased or event.seq
        elif event.kind == ERASED:
            self.announced += _announced(event.content)

    def finish(self) -> None:
        if (last := max(self.anchors, default=0)) > self.head.seq:
            raise Broken(f"the log ends at event {self.head.seq}, but a kept document names {last}")
        if self.erased > self.announced:
            raise Broken(
                f"content is missing from {self.erased} events, the first being "
                f"{self.first_erased}, but the log records the erasure of {self.announced}"
            )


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
