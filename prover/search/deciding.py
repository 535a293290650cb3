"""Attempts to prove and to refute, cheapest first, until one succeeds or all have been made."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from clauz3.spec import NeverFlows
from prover.check.analysis import MISTAKES, Analysis, Problem
from prover.check.flows.report import breaches
from prover.diagnostics import Diagnostic, TooHard, Unsupported
from prover.logic.solver import OUTLINE
from prover.proof import gave_up
from prover.python.evaluator import running
from prover.python.state import TooDetailed
from prover.python.trace import Obligation
from prover.search.effort import Effort, effort_for

if TYPE_CHECKING:
    from prover.search.refuting.replay import Refutation
    from prover.search.refuting.search import Search

_STEPS_FOR_ADVICE = 20_000


@dataclass(frozen=True)
class Rejection:
    verdict: Literal["refuted", "unknown", "unsupported"]
    diagnostics: list[Diagnostic]
    counterexample: dict[str, Any] | None = None


class Decider:
    """`analysis` is the latest that it has made. Only `check.verdict` can accept a program."""

    def __init__(self) -> None:
        self.analysis: Analysis | None = None
        self._search: Search | None = None  # kept, so that no guess is tried twice

    def rejection(self, problem: Problem) -> Rejection | None:
        """None if all that must be shown of `analysis` seems to have been."""
        try:
            return self._attempt(problem)
        except TooDetailed:
            with suppress(Unsupported):
                found = self._attempt(replace(problem, detail="brief"))
                if not found or found.counterexample:
                    return found
        try:
            return self._attempt(replace(problem, detail="exact"))
        except TooDetailed:
            return self._attempt(replace(problem, detail="coarse"))

    def _attempt(self, problem: Problem) -> Rejection | None:
        analysis = self.analysis = Analysis(problem)
        overflows = [each for each in analysis.safety if each.diagnostic.code == "may-overflow"]
        if overflows and analysis.m.floats_may_overflow and not problem.floats_may_overflow:
            return self._attempt(replace(problem, floats_may_overflow=True))
        analysis.check_postconditions()
        effort = effort_for(analysis)
        effort.begin()
        if problem.detail == "brief":
            effort.depths.clear()  # what is not soon shown may need what was forgotten
        if lost := effort.doubts(analysis.unfollowed):
            return _unfollowed_rejection(problem, lost)
        if leaks := _leaks(analysis):  # no single run could refute these, so none is tried
            return Rejection("unknown", leaks)
        if not problem.floats_may_overflow and effort.doubts(overflows):
            return self._attempt(replace(problem, floats_may_overflow=True))
        return self._prove_or_refute(problem, effort) or _never_finishes(problem, effort)

    def _prove_or_refute(self, problem: Problem, effort: Effort) -> Rejection | None:
        """Most failures are real and soon found, so attempts to prove and to refute take turns."""
        analysis, is_brief = effort.analysis, problem.detail == "brief"

        def rest() -> list[Obligation]:
            return analysis.still_open(analysis.obligations)

        if not effort.first_doubt(rest()):
            return None
        search = self._search = self._search or _search(problem, analysis)
        if not (found := search.quickly()):
            for each in (each for each in rest() if each.focus):
                effort.prove_cheaply(each, 2)
            if not effort.first_doubt(rest()):
                return None
            if is_brief:
                return Rejection("unknown", [])
        if not found and effort.likely_stop:  # here the last attempts to prove are the dearest
            effort.deepen(rest())
            if not effort.first_doubt(rest()):
                return None
            found = search.thoroughly()
        if found:
            others = []
            with suppress(TooHard):  # the agent should hear of its other faults in the same round
                if not is_brief:
                    others = effort.doubts([each for each in rest() if not found.explains(each)])
            return _rejection(analysis, others, found)
        effort.deepen(rest())
        doubts = analysis.allow_falling_sums(effort.doubts(rest()))
        return _rejection(analysis, doubts, search.thoroughly()) if doubts else None


def _leaks(analysis: Analysis) -> list[Diagnostic]:
    hint = "Keep the answer out of it, and out of every test and loop around it, or promise less."
    return [
        Diagnostic(
            "guarantee", each.line, f"{found}, which breaks: {each.text} [{each.call}]", hint
        )
        for each in analysis.guarantees
        for clause in each.clauses
        if isinstance(clause, NeverFlows)
        for found in breaches(clause, analysis.claims.flows)
    ]


def _unfollowed_rejection(problem: Problem, lost: list[Obligation]) -> Rejection:
    diagnostics = list(dict.fromkeys(each.diagnostic for each in lost))
    if not any(each.code == "not-modelled" for each in diagnostics):
        return Rejection("unknown", diagnostics)
    later = _later_refusals(problem) if problem.detail != "brief" else []
    return Rejection("unsupported", diagnostics + later)


def _never_finishes(problem: Problem, effort: Effort) -> Rejection | None:
    analysis, stop = effort.analysis, effort.first_stop()
    if not stop or not problem.solver.impossible(analysis.run.finishes, (OUTLINE,)):
        return None
    if found := _search(problem, analysis, raising_is_wrong=True).quickly():
        return _rejection(analysis, [], found)
    hint = "Check for this case first, or catch the error."
    never = Diagnostic("raises", stop.line, f"no run can finish: {stop.cause.message}", hint)
    return Rejection("refuted", [never])


def _search(problem: Problem, analysis: Analysis, raising_is_wrong: bool = False) -> "Search":
    from prover.search.refuting.search import Search  # late: a proof that succeeds needs no sandbox

    return Search(problem, analysis, raising_is_wrong)


def _rejection(
    analysis: Analysis, doubts: list[Obligation], found: "Refutation | None"
) -> Rejection:
    def told(doubt: Obligation) -> Diagnostic:
        if doubt not in analysis.too_hard:
            return doubt.diagnostic
        subject = doubt.subject or doubt.diagnostic.message
        return gave_up("it timed out in the solver", doubt.diagnostic.line, subject)

    unexplained = (each for each in doubts if not (found and found.explains(each)))
    others = list(dict.fromkeys(map(told, unexplained)))
    if found:
        return Rejection("refuted", [found.diagnostic, *others], found.counterexample)
    is_wrong = any(each.diagnostic.code in MISTAKES for each in doubts)
    return Rejection("refuted" if is_wrong else "unknown", others)


def _later_refusals(problem: Problem) -> list[Diagnostic]:
    """What would be refused once the first refusals are put right, as far as can be told."""
    m = replace(problem, detail="coarse").machine()
    m.skips_refused, m.steps = True, min(m.steps, _STEPS_FOR_ADVICE)
    with suppress(TooHard, Unsupported, RecursionError):
        running.run(m, problem.tree, problem.inputs)
    refusals = [each for each in m.obligations if each.diagnostic.code == "not-modelled"]
    with suppress(TooHard):
        refusals = [each for each in refusals if not problem.solver.impossible(each.failure, (0,))]
    return [each.diagnostic for each in refusals]
