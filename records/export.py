"""The audit export: JSON Lines, an event a line, and then a signed checkpoint.

Writing and checking both stream, so memory does not grow with the log.
"""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from records.audit import GENESIS, VERSION, Event, Head
from records.chain import Broken, Chain
from records.hashing import canonical
from records.keys import PublicKeys, SigningKey
from records.signing import BadDocument, Document

_FIELD_TYPES = {name: get_args(kind) or (kind,) for name, kind in get_type_hints(Event).items()}


@dataclass(frozen=True, kw_only=True)
class Checkpoint(Document):
    """Says that the log ended at this event at this time."""

    KIND = "checkpoint"

    seq: int
    hash: str
    iat: int

    @classmethod
    def at(cls, head: Head) -> "Checkpoint":
        return cls(seq=head.seq, hash=head.hash, iat=int(time.time()))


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


def export(events: Iterable[Event], key: SigningKey) -> Iterator[str]:
    """The lines of an export of a whole log, each with its newline."""
    event = None
    for event in events:
        yield canonical(vars(event)) + "\n"
    signed = Checkpoint.at(event.head if event else GENESIS).sign(key)
    yield canonical({"checkpoint": signed}) + "\n"


def verify(lines: Iterable[str | bytes], keys: PublicKeys, kept: Iterable[Head] = ()) -> Verified:
    """Check an export, such as a file opened in binary mode. Raises `BadExport`."""
    chain, number = Chain(), 0
    chain.expect(kept)
    checkpoint: Checkpoint | None = None
    try:
        for number, line in enumerate(lines, start=1):  # noqa: B007 (for the error)
            if not line.strip():
                continue
            record = _parse(line)
            if record.keys() == {"checkpoint"}:
                checkpoint = _checkpoint(record["checkpoint"], chain.head, keys)
            else:
                chain.add(_event(record))
                checkpoint = None
        number += 1
        if checkpoint is None:
            reason = f"no signed checkpoint follows event {chain.head.seq}: the export is cut short"
            raise Broken(reason if chain.head.seq else "the export is empty")
        chain.finish()
    except (Broken, BadDocument) as error:
        raise BadExport(number, str(error)) from error
    return Verified(chain.head.seq, chain.erased, checkpoint)


def _parse(line: str | bytes) -> dict[str, Any]:
    try:
        record = _decode((line if isinstance(line, str) else line.decode()).lstrip("\ufeff"))
    except Broken:
        raise
    except (ValueError, RecursionError) as error:
        raise Broken("this is not JSON in UTF-8") from error
    if not isinstance(record, dict):
        raise Broken("this is not a JSON object")
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Parsers differ on which repeat wins, so a reader could be shown the one we did not check.
    record = dict(pairs)
    if len(record) != len(pairs):
        raise Broken("a field is given twice")
    return record


_decode = json.JSONDecoder(object_pairs_hook=_without_repeats).decode


def _event(record: dict[str, Any]) -> Event:
    if record.get("v", VERSION) != VERSION:
        raise Broken(f"format version {record['v']!a} is unknown here")
    if record.keys() != _FIELD_TYPES.keys():
        odd = sorted(record.keys() ^ _FIELD_TYPES.keys())
        raise Broken(f"this is not an event: fields {odd!a} are missing or unknown")
    for name, value in record.items():
        if type(value) not in _FIELD_TYPES[name]:
            raise Broken(f"field {name!a} has the wrong type")
    return Event(**record)


def _checkpoint(token: object, head: Head, keys: PublicKeys) -> Checkpoint:
    if not isinstance(token, str):
        raise Broken("the checkpoint is not a JWS")
    checkpoint = Checkpoint.verify(token, keys)
    if checkpoint.seq != head.seq:
        raise Broken(
            f"the checkpoint was signed at event {checkpoint.seq}, but follows event {head.seq}"
        )
    if checkpoint.hash != head.hash:
        raise Broken("the events above are not the ones that the checkpoint was signed for")
    return checkpoint
