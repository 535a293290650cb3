"""From what must be shown about a program to its verdict."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from clauz3.coverage import coverage
from prover.analysis import MISTAKES, Analysis, Problem, later_refusals, working_on
from prover.diagnostics import Diagnostic, TooHard, Unsupported
from prover.invariants import know_plain_bounds
from prover.logic.solver import DEPTHS, OUTLINE
from prover.logic.terms import TRUE, Term
from prover.proof import Proof, gave_up
from prover.python.state import Obligation, Stop, TooDetailed
from prover.stops import Stops
from prover.worst_case import WorstCase

if TYPE_CHECKING:
    from prover.refuting.replay import Refutation
    from prover.refuting.search import Search

# Where one of these may happen, a real run could go where the evaluation did not.
_NOT_FOLLOWED = ("not-modelled", "changed-in-loop", "used-twice", "caught")


def decide(problem: Problem, proof: Proof) -> Analysis | None:
    """Fills in the proof, and returns the analysis if the program is accepted."""
    try:
        return _decide(problem, proof)
    except TooDetailed:
        with suppress(Unsupported):
            if analysis := _decide(replace(problem, detail="brief"), proof):
                return analysis
    if proof.counterexample:
        return None
    try:
        return _decide(replace(problem, detail="exact"), proof)
    except TooDetailed:
        return _decide(replace(problem, detail="coarse"), proof)


def _decide(problem: Problem, proof: Proof) -> Analysis | None:
    analysis = Analysis(problem)
    overflows = [each for each in analysis.safety if each.diagnostic.code == "may-overflow"]
    if overflows and analysis.m.floats_may_overflow and not problem.floats_may_overflow:
        return _decide(replace(problem, floats_may_overflow=True), proof)
    proof.guarantees, proof.tools = analysis.guarantees, sorted(tool.id for tool in analysis.tools)
    proof.coverage = coverage(analysis.tools, analysis.guarantees, problem.catalogue)
    proof.warnings = list(dict.fromkeys(analysis.m.warnings))
    analysis.check_postconditions()
    worst = WorstCase(analysis.claims, analysis.tools, problem.solver)
    effort = _Effort(analysis, worst)
    if problem.detail == "brief":
        effort.depths.clear()  # what is not soon shown may need what was forgotten
    # First, because the search runs the program, and nothing outside the subset may ever run.
    if lost := effort.left([e for e in effort.obligations if e.diagnostic.code in _NOT_FOLLOWED]):
        proof.diagnostics = list(dict.fromkeys(each.diagnostic for each in lost))
        is_outside = any(each.code == "not-modelled" for each in proof.diagnostics)
        proof.verdict = "unsupported" if is_outside else "unknown"
        if is_outside and problem.detail != "brief":
            proof.diagnostics += later_refusals(problem)
        return None
    if not problem.floats_may_overflow and effort.left(overflows):
        return _decide(replace(problem, floats_may_overflow=True), proof)
    if not _all_shown(problem, effort, proof):
        return None
    stop = effort.first_stop()
    if stop and problem.solver.impossible(analysis.run.finishes, (OUTLINE,)):
        hint = "Check for this case first, or catch the error."
        never = Diagnostic("raises", stop.line, f"no run can finish: {stop.cause.message}", hint)
        _report(proof, analysis, [], _search(problem, analysis, raising_is_wrong=True).quickly())
        proof.verdict, proof.diagnostics = "refuted", proof.diagnostics or [never]
        return None
    proof.stops = (
        Stops(problem.solver, analysis.claims.calls).report(analysis.stops, stop) if stop else []
    )
    proof.worst_case = worst.report(analysis.guarantees, OUTLINE if effort.certain else 0)
    proof.verdict, proof.diagnostics = "bounded" if stop else "proved", []
    return analysis


class _Effort:
    """Most proofs need few facts and weak invariants, so more are found only when needed."""

    def __init__(self, analysis: Analysis, worst: WorstCase) -> None:
        self.analysis, solver = analysis, analysis.solver
        self.obligations = analysis.obligations
        self.certain = _certain_stop(analysis)
        self.stops = [] if self.certain else analysis.stops
        # Programs with such stops are full of details that seldom matter.
        self.depths: list[float] = [OUTLINE, 0, 1] if self.certain else [0, 1]
        if self.certain:
            for loop in analysis.m.finished_loops:
                know_plain_bounds(solver, loop, analysis.claims.ghosts)
            self.obligations = [
                each for each in self.obligations if not analysis.is_soon_shown(each)
            ]
        elif analysis.m.finished_loops:  # invariants are dear, so see first what holds without any
            self.obligations = list(analysis.unproved(self.obligations, (0,)))
            self.obligations = [
                each
                for each in self.obligations
                if not each.focus or not analysis.is_soon_shown(each)
            ]
            self.stops = [each for each in self.stops if not solver.impossible(each.when, (0,))]
        self.other_goals = [each.when for each in self.stops] + worst.goals()
        self.deepen(self.obligations)
        if self.certain:
            self.obligations = [
                each for each in self.obligations if each.focus or not analysis.is_soon_shown(each)
            ]

    def deepen(self, obligations: list[Obligation]) -> bool:
        """Look harder for invariants. Whether there was a harder way."""
        if not self.depths:
            return False
        goals = [each.failure for each in (obligations if self.certain else self.obligations)]
        is_first = self.depths[0] == OUTLINE
        goals += self.other_goals if is_first or not self.certain else []
        with working_on(next(iter(obligations), None)):
            self.analysis.infer(goals, self.depths.pop(0))
        return True

    def doubt(self, obligations: list[Obligation]) -> Obligation | None:
        """The first that is not soon shown."""
        deepest = 2 if not self.certain else 1 if self.depths == [1] else 0
        depths = [each for each in DEPTHS if each <= deepest]
        return next(self.analysis.unproved(obligations, depths), None)

    def left(self, obligations: list[Obligation]) -> list[Obligation]:
        while doubt := self.doubt(obligations):
            obligations = obligations[obligations.index(doubt) :]
            if not self.deepen(obligations) or not self.depths:
                return list(self.analysis.unproved(obligations, DEPTHS))
        return []

    def first_stop(self) -> Stop | None:
        """One that cannot be ruled out."""
        return self.certain or next(
            (each for each in self.stops if self._is_possible(each.when)), None
        )

    def _is_possible(self, term: Term) -> bool:
        solver = self.analysis.solver
        if solver.impossible(term, DEPTHS[:-1]):
            return False
        self.deepen([])
        return not solver.impossible(term)


def _certain_stop(analysis: Analysis) -> Stop | None:
    """One that is likely settles that the program is not `proved`, so the rest matter little."""
    likely = [each for each in analysis.stops if each.cause.grade == "likely"]
    for stop in sorted(likely, key=lambda each: each.when is not TRUE):
        if not analysis.solver.impossible(stop.when, (0, 0.4)):
            return stop
    return None


def _all_shown(problem: Problem, effort: _Effort, proof: Proof) -> bool:
    """Most failures are real and soon found, so attempts to prove and to refute take turns."""
    analysis, obligations = effort.analysis, effort.obligations
    if (doubt := effort.doubt(obligations)) is None:
        return True
    if not problem.searches:
        problem.searches.append(_search(problem, analysis))
    search, rest = problem.searches[0], obligations[obligations.index(doubt) :]
    found = search.quickly()
    if not found:
        rest = [each for each in rest if not (each.focus and analysis.is_soon_shown(each, 2))]
        if effort.doubt(rest) is None:
            return True
    if not found and problem.detail == "brief":
        return False
    if not found and effort.certain:  # here the last attempts to prove are the dearest of all
        effort.deepen(rest)
        if effort.doubt(rest) is None:
            return True
        found = search.thoroughly()
    if found:
        others = []
        with suppress(TooHard):  # the agent should hear of its other faults in the same round
            if problem.detail != "brief":
                others = effort.left([each for each in rest if not found.explains(each)])
    else:
        effort.deepen(rest)
        if not (others := analysis.allow_falling_sums(effort.left(rest))):
            return True
        found = search.thoroughly()
    _report(proof, analysis, others, found)
    return False


def _search(problem: Problem, analysis: Analysis, raising_is_wrong: bool = False) -> "Search":
    from prover.refuting.search import Search  # late: a proof that succeeds needs no sandbox

    return Search(problem, analysis, raising_is_wrong)


def _report(
    proof: Proof, analysis: Analysis, doubts: list[Obligation], found: "Refutation | None"
) -> None:
    def told(doubt: Obligation) -> Diagnostic:
        if doubt not in analysis.too_hard:
            return doubt.diagnostic
        subject = doubt.subject or doubt.diagnostic.message
        return gave_up("it timed out in the solver", doubt.diagnostic.line, subject)

    if found:
        proof.counterexample = found.counterexample
        doubts = [each for each in doubts if not found.explains(each)]
    proof.diagnostics = [found.diagnostic] if found else []
    proof.diagnostics += dict.fromkeys(map(told, doubts))
    is_wrong = found or any(each.diagnostic.code in MISTAKES for each in doubts)
    proof.verdict = "refuted" if is_wrong else "unknown"
