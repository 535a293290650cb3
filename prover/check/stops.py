"""Where an exception could end a run, and whether anything may have been changed by then."""

from collections.abc import Sequence
from typing import Any

from prover.logic.bounds import decide, is_plainly_false
from prover.logic.solver import OUTLINE, Solver
from prover.logic.terms import Term, conjuncts
from prover.python.trace import Call, Stop


class Stops:
    """Leaving a stop in, or saying that it follows a change, is never false. So little is tried."""

    def __init__(self, solver: Solver, calls: Sequence[Call]) -> None:
        self.solver = solver
        self.changes = [call for call in calls if not call.tool.read_only]

    def report(self, stops: Sequence[Stop]) -> list[dict[str, Any]]:
        """One entry for each line."""
        found: dict[int, dict[str, Any]] = {}
        for stop in sorted(stops, key=lambda each: each.cause.grade != "likely"):
            entry = found.get(stop.line or 0)
            if (entry and entry["after_change"]) or is_plainly_false(stop.when):
                continue
            late = self._may_follow_change(stop)
            # The first stop after a change is worth more thought: no rule may approve past it.
            is_first_late = late and not any(each["after_change"] for each in found.values())
            if (late or not entry) and self._may_be(stop, is_first_late):
                line, message = stop.line or 0, stop.cause.message
                found[line] = {"line": line, "message": message, "after_change": late}
        return [found[line] for line in sorted(found)]

    def _may_be(self, stop: Stop, thoroughly: bool) -> bool:
        if stop.cause.grade == "likely":
            return True
        return not self.solver.impossible(stop.when, (0, 0.4) if thoroughly else (OUTLINE,))

    def _may_follow_change(self, stop: Stop) -> bool:
        return any(self._may_precede(call, stop) for call in self.changes)

    def _may_precede(self, call: Call, stop: Stop) -> bool:
        shared = [loop for loop in call.loops if loop in stop.loops]
        own = call.loops[len(shared) :]
        made = own[0].entered if own else call.path.term  # on this turn of the loops they share
        if call.born < stop.born and not _excludes(stop.when, made):
            return True
        # Or on an earlier turn of one of them, which then went round again.
        reaches = [*(loop.entered for loop in call.loops[1:]), made]  # from a turn of each loop
        return any(not _excludes(loop.again, reaches[depth]) for depth, loop in enumerate(shared))


def _excludes(left: Term, right: Term) -> bool:
    """Whether the two cannot both hold, by their truth tables alone."""
    known = set(conjuncts(right))
    return decide(left, known, depth=12) is False or is_plainly_false(left & right)
