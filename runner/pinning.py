"""A run that is pinned to a preview: it rehearses first, and then makes only the pinned changes.

The agent reads how its run ended. So no message here has anything of the preview or the rehearsal
in it, but for the place at which the changes differ.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import zip_longest
from typing import Any

from clauz3._layers.tools import Tool
from clauz3._types import wire
from records.receipts import Pin, Receipt
from runner.gate import Mode, Refusal, Result
from runner.previews import Previewing, went_well, written_down

_BEFORE_THE_PROGRAM = ("bad-receipt", "digest-changed", "not-ready", "no-sandbox")
_CUT_SHORT = ("receipt-expired", "lease-lost", "stopped", "call-timeout", "tool-stuck")


class Rehearsing(Previewing):
    """The preview over again, under the run's own receipt."""

    document = Receipt
    pin: Pin

    def __init__(self, source: str, tools: Iterable[str], reads: Collection[str], pin: Pin):
        super().__init__(source, tools, reads, pin.clock)
        self.pin = pin
        self.difference: dict[str, Any] | None = None

    def objection(self, result: Result) -> Result | None:
        """How the run must end instead of starting, given how the rehearsal did."""
        if result.code in _BEFORE_THE_PROGRAM:
            return Result(result.state, result.code, result.message)
        if result.code in _CUT_SHORT:
            message = "Nothing was changed: the run was cut short while it rehearsed."
            return Result(result.state, result.code, message, isolation=result.isolation)
        pairs = list(zip_longest(self.pin.calls, self.calls))
        differing = [at for at, (then, now) in enumerate(pairs) if not _same(then, now)]
        ends_alike = result.code == "finished" or (went_well(result) and not self.pin.complete)
        if ends_alike and not differing:
            return None
        at = differing[0] if differing else len(pairs)
        self.difference = _difference(at, self.calls[at] if at < len(self.calls) else None)
        self.difference |= {"total": len(self.calls), "cause": "" if ends_alike else result.message}
        message = (
            "Nothing was changed: the program no longer does exactly what was approved. "
            f"It first differs at change {at + 1:,}. Submit it again."
        )
        return Result("failed", "preview-changed", message, isolation=result.isolation)


class Pinned(Mode):
    """Refuses any change but the next one pinned. Past an incomplete preview, it refuses none."""

    pin: Pin

    def __init__(self, pin: Pin) -> None:
        self.pin, self.clock = pin, pin.clock
        self.difference: dict[str, Any] | None = None
        self._made = 0

    def intercept(self, tool: Tool, arguments: Mapping[str, Any], line: int) -> bool:
        left = self._made < len(self.pin.calls)
        if tool.read_only or not (left or self.pin.complete):
            return False
        call = written_down(tool, arguments)
        if not (left and _same(self.pin.calls[self._made], call)):
            self.difference = _difference(self._made, call)
            message = f"Stopped before {tool.id}, which is not the next change that was approved."
            raise Refusal("not-pinned", message)
        self._made += 1
        return False

    def check_end(self) -> None:
        if self._made < len(self.pin.calls):
            self.difference = _difference(self._made, None)
            raise Refusal("not-pinned", "The run ended without making every approved change.")


def _difference(index: int, call: dict[str, Any] | None) -> dict[str, Any]:
    """For reviewers alone: the first change that differs, and what came in its place."""
    return {"number": index + 1, "call": call}


def _same(one: dict[str, Any] | None, other: dict[str, Any] | None) -> bool:
    if one is None or other is None:
        return False
    # Compared as JSON text, because in Python 1 == 1.0 == True.
    texts = {wire.dumps([each["tool"], each["arguments"]]) for each in (one, other)}
    return len(texts) == 1
