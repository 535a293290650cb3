"""The journal of a run: each tool call, and what came of it."""

from collections.abc import Iterable
from dataclasses import dataclass

from records.hashing import hash_fields, hash_text

VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Call:
    """With neither an answer nor an error, it is unknown whether the effect happened."""

    number: int  # from 1
    tool: str
    line: int
    arguments: str  # exact ASCII JSON text
    answer: str | None = None  # likewise
    error: str | None = None
    done_in: str | None = None  # if it was skipped: the request whose run had made it
    known_failure: bool = False  # the error is a `ToolError`. The digest leaves this out


def digest(calls: Iterable[Call]) -> str:
    """A hash chain over the calls, in order. Content enters it only as hashes."""
    head = hash_fields({"v": VERSION})
    for call in calls:
        head = hash_fields(
            {
                "prev": head,
                "number": call.number,
                "tool": call.tool,
                "line": call.line,
                "arguments": hash_text(call.arguments),
                "answer": None if call.answer is None else hash_text(call.answer),
                "error": None if call.error is None else hash_fields({"error": call.error}),
                **({"done_in": call.done_in} if call.done_in else {}),
            }
        )
    return head
