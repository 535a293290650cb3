"""Why a program was not proved, and the limits within which we try."""

import os
import resource
import time
from contextlib import suppress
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


class Blocked(Exception):
    """The machine kept a proof from its work. There is no verdict, and it can be tried again."""


class BadSetting(ValueError):
    """A limit in the environment is not a number."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 10  # of the processor's time, so that load changes no verdict
    patience: float = 90  # seconds by the wall clock, for a supervised proof that is blocked
    steps: int = 400_000  # expressions and statements evaluated
    solver_effort: int = 3_000_000  # Z3's rlimit per query, which machine load does not affect
    memory_mb: int = 1024
    refute: bool = True  # whether to look for a counterexample to what is not proved


def configured_limits() -> Limits:
    """As the environment sets them. Raises `BadSetting`."""
    seconds = _setting("CLAUZ3_PROOF_SECONDS", Limits.seconds)
    # A worker gives up before it loses its lease, unless that leaves a proof too little time.
    patience = max(0.75 * _setting("CLAUZ3_LEASE_SECONDS", 120), 2 * seconds + 10)
    return Limits(seconds, patience)


def _setting(name: str, default: float) -> float:
    text = os.environ.get(name) or default
    with suppress(ValueError):
        if 0 < float(text) <= 1e9:
            return float(text)
    raise BadSetting(f"{name} must be a number above 0, not {text!r}.")


class Deadline:
    """Counts the processor's time that this process uses, and not the time that it waits."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self._start, self._safe_until = seconds, _processor_seconds(), 0.0

    def charge(self, seconds: float) -> None:
        """Count work that another process did for this proof."""
        self._start, self._safe_until = self._start - seconds, 0

    def used(self) -> float:
        return _processor_seconds() - self._start

    def left(self) -> float:
        return self.seconds - self.used()

    def check(self) -> None:
        if time.monotonic() >= self._safe_until:  # which is much quicker to ask
            if (left := self.left()) <= 0:
                raise TooHard(f"it timed out after {self.seconds:g} seconds")
            self._safe_until = time.monotonic() + min(left, 0.01)


def _processor_seconds() -> float:
    # Not `time.process_time`, which moves only in steps of milliseconds while a timer is set.
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime
