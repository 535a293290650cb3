"""How hard to try, and in what order. Most proofs need few facts and weak invariants."""

from prover.check.analysis import Analysis, working_on
from prover.check.invariants import bound_growth
from prover.logic.solver import DEPTHS, OUTLINE
from prover.logic.terms import TRUE, Term
from prover.python.trace import Obligation, Stop
from prover.search import invariants


class Effort:
    """For a program that may be `proved`, so that its stops are worth ruling out too."""

    likely_stop: Stop | None = None

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.solver = analysis, analysis.solver
        self.depths: list[float] = [0, 1]  # at which invariants are still to be looked for

    def begin(self) -> None:
        analysis = self.analysis
        if analysis.m.finished_loops:  # invariants are dear, so see first what holds without any
            for each in list(analysis.unproved(analysis.obligations, (0,))):
                if each.focus:
                    self.prove_cheaply(each)
            for stop in analysis.stops:
                self.solver.impossible(stop.when, (0,))
        self.deepen(analysis.still_open(analysis.obligations))

    def deepen(self, doubts: list[Obligation]) -> bool:
        """Look harder for invariants. Whether there was a harder way."""
        if not self.depths:
            return False
        if loops := self.analysis.m.finished_loops:
            with working_on(next(iter(doubts), None)):
                invariants.infer(self.solver, loops, self._goals(doubts), self.depths[0])
        del self.depths[0]
        return True

    def _goals(self, doubts: list[Obligation]) -> list[Term]:
        analysis = self.analysis
        stops = [each.when for each in analysis.stops if each.when not in self.solver.ruled_out]
        failures = [each.failure for each in analysis.still_open(analysis.obligations)]
        return failures + stops + analysis.worst_case.goals()

    def prove_cheaply(self, obligation: Obligation, deepest: float = 1) -> bool:
        """From its outline, or else from the nearest facts."""
        failure, focus = obligation.failure, obligation.focus
        with working_on(obligation):
            if not focus:
                return self.solver.impossible(failure, (OUTLINE,))
            deeper = [depth for depth in DEPTHS if 0 < depth <= deepest]
            attempts = (([0.0], focus), ([0.0], None), (deeper, focus))
            return any(self.solver.impossible(failure, *each) for each in attempts)

    def first_doubt(self, obligations: list[Obligation]) -> Obligation | None:
        """The first that a modest effort does not show."""
        depths = [each for each in DEPTHS if each <= self._modest_depth()]
        return next(self.analysis.unproved(obligations, depths), None)

    def _modest_depth(self) -> float:
        return 2

    def doubts(self, obligations: list[Obligation]) -> list[Obligation]:
        """Those that no effort shows."""
        while self.first_doubt(obligations):
            obligations = self.analysis.still_open(obligations)
            if not self.deepen(obligations) or not self.depths:
                return list(self.analysis.unproved(obligations, DEPTHS))
        return []

    def first_stop(self) -> Stop | None:
        """One that cannot be ruled out."""
        for stop in self.analysis.stops:
            if not self.solver.impossible(stop.when, DEPTHS[:-1]):
                self.deepen([])
                if not self.solver.impossible(stop.when):
                    return stop
        return None


class OutlinesFirst(Effort):
    """For a program that is at best `bounded`. Those are full of details that seldom matter."""

    def __init__(self, analysis: Analysis, likely_stop: Stop) -> None:
        super().__init__(analysis)
        self.likely_stop, self.depths = likely_stop, [OUTLINE, 0, 1]

    def begin(self) -> None:
        analysis = self.analysis
        for loop in analysis.m.finished_loops:
            bound_growth(self.solver, loop)
        doubts = [each for each in analysis.obligations if not self.prove_cheaply(each)]
        self.deepen(doubts)
        for each in doubts:
            if not each.focus:
                self.prove_cheaply(each)

    def _goals(self, doubts: list[Obligation]) -> list[Term]:
        totals = self.analysis.worst_case.goals() if self.depths[0] == OUTLINE else []
        return [each.failure for each in doubts] + totals

    def _modest_depth(self) -> float:
        return 1 if self.depths == [1] else 0

    def first_stop(self) -> Stop | None:
        return self.likely_stop


def effort_for(analysis: Analysis) -> Effort:
    likely = [each for each in analysis.stops if each.cause.grade == "likely"]
    for stop in sorted(likely, key=lambda each: each.when is not TRUE):
        if not analysis.solver.impossible(stop.when, (0, 0.4)):
            return OutlinesFirst(analysis, stop)
    return Effort(analysis)
