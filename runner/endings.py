"""What goes into a sandboxed run, and what comes out."""

from dataclasses import dataclass
from typing import Any, Literal

from clauz3._layers.tools import Tool
from runner.text import brief

Kind = Literal["finished", "raised", "stopped", "limit", "crashed"]
Isolation = Literal["kernel", "limits"]


@dataclass(frozen=True)
class Limits:
    seconds: float = 60  # of the program's own time: waiting for a tool does not count
    call_seconds: float = 300  # the wait for one call of a tool
    memory_mb: int = 512
    calls: int = 10_000
    message_bytes: int = 8 * 2**20  # the arguments of one call, as JSON
    total_bytes: int = 64 * 2**20  # all that the program sends
    output_chars: int = 64 * 2**10  # what it prints beyond this is dropped, with a note
    result_chars: int = 64 * 2**10  # and so is what `main` returns, as JSON
    waits: bool = True  # if false, `time.sleep` returns at once
    exchanged_bytes: int = 128 * 2**20  # arguments and answers in all, beyond which no call is made


@dataclass(frozen=True)
class Attempt:
    """A call that the program wants to make. Nothing about its arguments has been checked."""

    tool: Tool
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    line: int


class Stop(Exception):
    """Raised in place of an answer, to end the run. The program never sees it."""


class Refusal(Stop):
    """The gate ends the run, with one of the codes in docs/sandbox.md."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(brief(message))
        self.code = code


@dataclass(frozen=True)
class Ending:
    kind: Kind
    message: str
    line: int | None
    exception: str | None  # the name of the exception's class, if one left the program
    output: str
    isolation: Isolation
    result: Any = None  # what `main` returned, as plain JSON for a reader
