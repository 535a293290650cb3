"""Where an exception could end a run, and whether anything may have been changed by then."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from prover.logic.bounds import decide, is_plainly_false
from prover.logic.solver import Solver
from prover.logic.terms import Term, conjuncts
from prover.python.machine import Call, Stop

_MOST_QUESTIONS = 40  # after which only what is plain is ruled out


class Stops:
    """Leaving a stop in, or saying that it follows a change, is never false. So little is tried."""

    def __init__(self, solver: Solver, calls: Sequence[Call]) -> None:
        self.solver, self.questions = solver, 0
        self.changes = [call for call in calls if not call.tool.read_only]

    def report(self, stops: Sequence[Stop], certain: Stop) -> list[dict[str, Any]]:
        """One entry for each line. `certain` is a stop that could not be ruled out."""
        by_line: dict[int, list[Stop]] = defaultdict(list)
        for stop in stops:
            by_line[stop.line or 0].append(stop)
        found = []
        for line, own in sorted(by_line.items()):
            kept = [each for each in own if each is certain or each.cause.grade == "likely"]
            kept = [each for each in kept if each is certain or not is_plainly_false(each.when)]
            late = any(map(self._may_follow_change, kept))
            for stop in own:
                adds_something = not kept or (not late and self._may_follow_change(stop))
                if adds_something and stop not in kept and self._may_be(stop.when, (0, 1)):
                    kept.append(stop)
                    late = self._may_follow_change(stop)
            if kept:
                found.append({"line": line, "message": kept[0].cause.message, "after_change": late})
        return found

    def _may_be(self, term: Term, depths: Sequence[int]) -> bool:
        if is_plainly_false(term):
            return False
        self.questions += 1
        return self.questions > _MOST_QUESTIONS or not self.solver.impossible(term, depths)

    def _may_follow_change(self, stop: Stop) -> bool:
        return any(self._may_precede(call, stop) for call in self.changes)

    def _may_precede(self, call: Call, stop: Stop) -> bool:
        shared = [loop for loop in call.loops if loop in stop.loops]
        own = call.loops[len(shared) :]
        made = own[0].entered if own else call.path.term  # on this turn of the loops they share
        if call.born < stop.born and not _excludes(stop.when, made):
            return True
        # Or on an earlier turn of one of them, which then went round again.
        return any(
            not _excludes(
                loop.again, call.loops[depth + 1].entered if call.loops[depth + 1 :] else made
            )
            for depth, loop in enumerate(shared)
        )


def _excludes(one: Term, other: Term) -> bool:
    """Whether the two cannot both hold, by their truth tables alone."""
    known = set(conjuncts(other))
    return decide(one, known, depth=12) is False or is_plainly_false(one & other)
