"""The audit export: JSON Lines, an event a line, and then a signed checkpoint.

Writing and checking both stream, so memory does not grow with the log.
"""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, get_type_hints

from records.audit import GENESIS, VERSION, Event, Head
from records.hashing import hash_text
from records.keys import PublicKeys, SigningKey
from records.signing import BadDocument, Document

_FIELD_TYPES = get_type_hints(Event)


@dataclass(frozen=True, kw_only=True)
class Checkpoint(Document):
    """Says that the log ended at this event at this time."""

    KIND = "checkpoint"

    seq: int
    hash: str
    iat: int


@dataclass(frozen=True)
class Verified:
    events: int
    erased: int  # events that came without their content
    checkpoint: Checkpoint


class BadExport(ValueError):
    """The first thing wrong with an export."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line}: {reason}")
        self.line = line


class _BadRecord(ValueError):
    pass


def export(events: Iterable[Event], key: SigningKey) -> Iterator[str]:
    """The lines of an export of a whole log, each with its newline."""
    head = GENESIS
    for event in events:
        yield _line(vars(event))
        head = event.head
    checkpoint = Checkpoint(seq=head.seq, hash=head.hash, iat=int(time.time()))
    yield _line({"checkpoint": checkpoint.sign(key)})


def verify(lines: Iterable[str | bytes], keys: PublicKeys) -> Verified:
    """Check an export, such as a file opened in binary mode. Raises `BadExport`."""
    head, erased, number = GENESIS, 0, 0
    checkpoint: Checkpoint | None = None
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            record = _parse(line)
            if record.keys() == {"checkpoint"}:
                checkpoint = _checkpoint(record["checkpoint"], head, keys)
            else:
                event = _event(record, head)
                head, checkpoint = event.head, None
                erased += event.content is None
        except (_BadRecord, BadDocument) as error:
            raise BadExport(number, str(error)) from error
    if checkpoint is None:
        reason = f"no signed checkpoint follows event {head.seq}: the export is cut short"
        raise BadExport(number + 1, reason if head.seq else "the export is empty")
    return Verified(head.seq, erased, checkpoint)


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record, separators=(",", ":")) + "\n"


def _parse(line: str | bytes) -> dict[str, Any]:
    try:
        record = json.loads(line, object_pairs_hook=_without_repeats)
    except _BadRecord:
        raise
    except (ValueError, RecursionError) as error:
        raise _BadRecord("this is not JSON") from error
    if not isinstance(record, dict):
        raise _BadRecord("this is not a JSON object")
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Parsers differ on which repeat wins, so a reader could be shown the one we did not check.
    record = dict(pairs)
    if len(record) != len(pairs):
        raise _BadRecord("a field is given twice")
    return record


def _event(record: dict[str, Any], head: Head) -> Event:
    if record.get("v", VERSION) != VERSION:
        raise _BadRecord(f"format version {record['v']!a} is unknown here")
    if record.keys() != _FIELD_TYPES.keys():
        odd = sorted(record.keys() ^ _FIELD_TYPES.keys())
        raise _BadRecord(f"this is not an event: fields {odd!a} are missing or unknown")
    for name, expected in _FIELD_TYPES.items():
        if not issubclass(type(record[name]), expected) or isinstance(record[name], bool):
            raise _BadRecord(f"field {name!a} has the wrong type")
    event = Event(**record)
    if event.seq != head.seq + 1:
        raise _BadRecord(f"expected event {head.seq + 1}, found event {event.seq}")
    if not _intact(event):
        raise _BadRecord(f"event {event.seq} was altered: it does not match its hashes")
    if event.prev != head.hash:
        raise _BadRecord(f"event {event.seq} does not follow from the event before it")
    return event


def _intact(event: Event) -> bool:
    try:
        return event.hash == event.expected_hash() and (
            event.content is None or hash_text(event.content) == event.content_hash
        )
    except ValueError:  # text that we could never have hashed, such as a lone surrogate
        return False


def _checkpoint(token: object, head: Head, keys: PublicKeys) -> Checkpoint:
    if not isinstance(token, str):
        raise _BadRecord("the checkpoint is not a JWS")
    checkpoint = Checkpoint.verify(token, keys)
    if checkpoint.seq != head.seq:
        raise _BadRecord(
            f"the checkpoint was signed at event {checkpoint.seq}, but follows event {head.seq}"
        )
    if checkpoint.hash != head.hash:
        raise _BadRecord("the events above are not the ones that the checkpoint was signed for")
    return checkpoint
