"""Why a program was not proved, and the limits within which we try."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    code: str
    line: int | None
    message: str
    hint: str = ""


class Unsupported(Exception):
    """The program is outside the subset."""

    def __init__(self, code: str, line: int | None, message: str, hint: str) -> None:
        self.diagnostics = [Diagnostic(code, line, message, hint)]

    @staticmethod
    def of(diagnostics: list[Diagnostic]) -> "Unsupported":
        refusal = Unsupported("", None, "", "")
        refusal.diagnostics = diagnostics
        return refusal


class TooHard(Exception):
    """The proof would take more time or memory than it is allowed."""

    line: int | None = None  # the line that the prover had reached
    subject: str = ""  # what it was trying to show


@dataclass(frozen=True)
class Limits:
    seconds: float = 10
    steps: int = 400_000  # expressions and statements evaluated
    solver_effort: int = 3_000_000  # Z3's rlimit per query, which machine load does not affect
    memory_mb: int = 1024
    refute: bool = True  # whether to look for a counterexample to what is not proved


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds, self._end = seconds, time.monotonic() + seconds

    def left(self) -> float:
        return self._end - time.monotonic()

    def check(self) -> None:
        if self.left() <= 0:
            raise TooHard(f"it timed out after {self.seconds:g} seconds")
