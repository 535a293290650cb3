"""Where an exception could end a run, and whether anything may have been changed by then."""

from collections.abc import Sequence
from typing import Any

from prover.logic.bounds import decide, is_plainly_false
from prover.logic.solver import OUTLINE, Solver
from prover.logic.terms import Term, conjuncts
from prover.python.trace import Call, Stop


class Stops:
    """Reports stops. An extra stop or `after_change` is always safe, so little effort is spent."""

    def __init__(self, solver: Solver, calls: Sequence[Call]) -> None:
        self.solver = solver
        self.changes = [call for call in calls if not call.tool.read_only]

    def report(self, stops: Sequence[Stop]) -> list[dict[str, Any]]:
        """The stops that may happen, with one entry for each line."""
        found: dict[int, dict[str, Any]] = {}
        for stop in sorted(stops, key=lambda each: each.cause.grade != "likely"):
            entry = found.get(stop.line or 0)
            if (entry and entry["after_change"]) or is_plainly_false(stop.when):
                continue
            late = self._may_follow_change(stop)
            # Try harder on the first stop after a change, since it can block approval by a rule.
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
        made = own[0].entered if own else call.path.term  # the call is made on this turn
        if call.born < stop.born and not _excludes(stop.when, made):
            return True
        # The call may also have been on an earlier turn of a shared loop that then continued.
        reaches = [*(loop.entered for loop in call.loops[1:]), made]  # one for each enclosing loop
        return any(not _excludes(loop.again, reaches[depth]) for depth, loop in enumerate(shared))


def _excludes(left: Term, right: Term) -> bool:
    """Whether the two conditions plainly contradict each other, without asking the solver."""
    known = set(conjuncts(right))
    return decide(left, known, depth=12) is False or is_plainly_false(left & right)
