"""`prove`: from a program's source to a verdict."""

import gc
import itertools
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from clauz3.catalogue import Catalogue
from clauz3.coverage import coverage
from clauz3.guarantees import Guarantee
from prover import questions
from prover.analysis import Analysis, Problem
from prover.diagnostics import Deadline, Limits, TooHard, Unsupported
from prover.logic import terms
from prover.logic.solver import Solver
from prover.proof import Proof, Verdict, gave_up
from prover.python import running, syntax
from prover.python.machine import Obligation
from prover.worst_case import WorstCase

if TYPE_CHECKING:
    from prover.refuting.replay import Refutation

_RECURSION_LIMIT = 40_000
_MOST_REPORTED = 5


def prove(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None = None,
    limits: Limits = Limits(),  # noqa: B008 - frozen
    asked: Sequence[Guarantee] = (),
) -> Proof:
    """Without `inputs`, for all of their values. One proof at a time in a process.

    If it is proved, `answers` says which of the `asked` guarantees are too. Nothing here stops a
    solver that hangs, so a service should use `prover.supervised`.
    """
    started, proof, recursion_limit = time.perf_counter(), Proof(), sys.getrecursionlimit()
    solver = Solver(limits.solver_effort, Deadline(limits.seconds))
    try:
        tree = syntax.parse(source)  # before the limit is raised: this recurses in C
        sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
        gc.disable()  # every term lives to the end anyway
        analysis = _decide(Problem(source, tree, catalogue, inputs, limits, solver), proof)
        if analysis:
            with suppress(TooHard, Unsupported, RecursionError, MemoryError):  # the proof stands
                proof.answers = questions.answers(analysis, asked)
    except Unsupported as refusal:
        proof.verdict, proof.diagnostics = "unsupported", [refusal.diagnostic]
    except (TooHard, RecursionError, MemoryError) as error:
        reason = error if isinstance(error, TooHard) else "it ran out of memory or stack"
        proof.verdict, proof.diagnostics = "unknown", [*proof.diagnostics, gave_up(reason)]
    finally:
        sys.setrecursionlimit(recursion_limit)
        solver.close()
        terms.forget()
        gc.enable()
    proof.solver_checks = solver.checks
    proof.elapsed_ms = round((time.perf_counter() - started) * 1000, 2)
    return proof


def _decide(problem: Problem, proof: Proof) -> Analysis | None:
    """Fills in the proof, and returns the analysis if that is proved."""
    running.check_outline(problem.machine(), problem.tree)
    analysis = Analysis(problem)
    proof.guarantees, proof.tools = analysis.guarantees, sorted(tool.id for tool in analysis.tools)
    proof.coverage = coverage(analysis.tools, analysis.guarantees, problem.catalogue)
    analysis.check_postconditions()
    worst = WorstCase(analysis.claims, analysis.tools, problem.solver)
    obligations = analysis.obligations
    if analysis.m.finished_loops:  # invariants are dear, so see first what holds without any
        obligations = list(analysis.unproved(obligations, (0,)))
    goals = [each.failure for each in obligations] + worst.goals()

    # Most proofs need few facts, and most failures are real and soon found. So attempts to
    # prove and to refute take turns, each more thorough than the last.
    analysis.infer(goals, depth=0)
    if doubt := next(analysis.unproved(obligations, (0, 1, 2)), None):
        from prover.refuting import search  # late: a proof that succeeds needs no sandbox

        hunt = search.Search(problem, analysis)
        if _report(proof, [doubt]) == "unknown" and _refuted(proof, hunt.until(search.QUICK)):
            return None
        analysis.infer(goals, depth=1)
        left = list(analysis.unproved(obligations[obligations.index(doubt) :], (0, 1, 2, 3)))
        if left := analysis.allow_falling_sums(left):
            if _report(proof, left) == "unknown":
                _refuted(proof, hunt.until(search.THOROUGH))
            return None
    proof.worst_case = worst.report()
    proof.verdict, proof.diagnostics = "proved", []
    return analysis


def _report(proof: Proof, doubts: list[Obligation]) -> Verdict:
    distinct = dict.fromkeys(each.diagnostic for each in doubts)
    proof.diagnostics = list(itertools.islice(distinct, _MOST_REPORTED))
    outside = any(each.code == "not-modelled" for each in proof.diagnostics)
    proof.verdict = "unsupported" if outside else "unknown"
    return proof.verdict


def _refuted(proof: Proof, found: "Refutation | None") -> bool:
    if found:
        proof.verdict, proof.diagnostics = "refuted", [found.diagnostic]
        proof.counterexample = found.counterexample
    return found is not None
