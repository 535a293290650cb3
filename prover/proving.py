"""`prove`: from a program's source to a verdict."""

import gc
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from clauz3._contracts.coverage import coverage
from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.catalogue import Catalogue
from prover import clues
from prover.check import questions, verdict
from prover.check.analysis import Analysis, Problem
from prover.diagnostics import Deadline, Limits, TooHard, Unsupported
from prover.logic import terms
from prover.logic.solver import Solver
from prover.proof import Proof, gave_up
from prover.python.evaluator import running, syntax
from prover.search import invariants
from prover.search.deciding import Decider

_RECURSION_LIMIT = 40_000
_MOST_REPORTED = 20


def prove(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None = None,
    limits: Limits = Limits(),  # noqa: B008 - frozen
    asked: Sequence[Guarantee] = (),
    sums: Sequence[tuple[str, str]] = (),
) -> Proof:
    """Prove a program, for all inputs if `inputs` is None. Only one call at a time per process.

    If it is accepted, `answers` says which of the `asked` guarantees are too, and the worst case
    has a total for each tool id and argument in `sums`. Nothing here stops a solver that hangs, so
    a service should use `prover.supervised`.
    """
    proof, recursion_limit = Proof(), sys.getrecursionlimit()
    solver = Solver(limits.solver_effort, Deadline(limits.seconds))
    problem, decider, collects = None, Decider(), gc.isenabled()
    try:
        # Parse before raising the recursion limit, since the parser could overflow the C stack.
        tree, refused = syntax.parse_leniently(source)
        sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
        gc.disable()  # every term is kept until the proof ends, so collecting would waste time
        problem = Problem(source, tree, catalogue, inputs, limits, solver, sums)
        running.check_structure(problem.machine(), tree, refused)
        if rejection := decider.rejection(problem):
            proof.verdict, proof.diagnostics = rejection.verdict, rejection.diagnostics
            proof.counterexample = rejection.counterexample
        elif decider.analysis and verdict.accept(decider.analysis, proof):
            proof.clues = clues.of(tree)
            proof.answers = _answers(decider.analysis, asked)
        else:
            proof.diagnostics = [gave_up("the checker found a gap in its proof")]
    except Unsupported as refusal:
        proof.verdict, proof.diagnostics = "unsupported", refusal.diagnostics
    except TooHard as error:
        proof.verdict, proof.diagnostics = "unknown", [gave_up(error, error.line, error.subject)]
    except (RecursionError, MemoryError):
        proof.verdict, proof.diagnostics = "unknown", [gave_up("it ran out of memory or stack")]
    finally:
        sys.setrecursionlimit(recursion_limit)
        solver.close()
        terms.reset()
        if collects:
            gc.enable()
    if analysis := decider.analysis:
        proof.guarantees, proof.tools = analysis.guarantees, sorted(t.id for t in analysis.tools)
        proof.coverage = coverage(analysis.tools, analysis.guarantees, catalogue)
        proof.warnings = list(dict.fromkeys(analysis.m.warnings))[:_MOST_REPORTED]
    if problem and proof.verdict == "unsupported":
        unlisted = running.unlisted_names(problem.machine(), tree)
        found = dict.fromkeys([*proof.diagnostics, *unlisted])
        proof.diagnostics = sorted(found, key=lambda each: each.line or 0)
    del proof.diagnostics[_MOST_REPORTED:]
    proof.solver_checks = solver.checks
    proof.elapsed_ms = round(solver.deadline.used() * 1000, 2)
    return proof


def _answers(analysis: Analysis, asked: Sequence[Guarantee]) -> list[bool] | None:
    infer = partial(invariants.infer, analysis.solver, analysis.m.finished_loops, depth=1)
    with suppress(TooHard, Unsupported, RecursionError, MemoryError):  # the verdict is unaffected
        return questions.answers(analysis, asked, infer)
    return None
