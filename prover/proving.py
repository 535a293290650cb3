"""`prove`: from a program's source to a verdict."""

import gc
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from clauz3.catalogue import Catalogue
from clauz3.guarantees import Guarantee
from prover import deciding, questions
from prover.analysis import Problem
from prover.diagnostics import Deadline, Limits, TooHard, Unsupported
from prover.logic import terms
from prover.logic.solver import Solver
from prover.proof import Proof, gave_up
from prover.python import running, syntax

_RECURSION_LIMIT = 40_000
_MOST_REPORTED = 20


def prove(
    source: str,
    catalogue: Catalogue,
    inputs: Mapping[str, Any] | None = None,
    limits: Limits = Limits(),  # noqa: B008 - frozen
    asked: Sequence[Guarantee] = (),
) -> Proof:
    """Without `inputs`, for all of their values. One proof at a time in a process.

    If it is accepted, `answers` says which of the `asked` guarantees are too. Nothing here stops a
    solver that hangs, so a service should use `prover.supervised`.
    """
    started, proof, recursion_limit = time.perf_counter(), Proof(), sys.getrecursionlimit()
    solver = Solver(limits.solver_effort, Deadline(limits.seconds))
    problem, collects = None, gc.isenabled()
    try:
        # Before the limit is raised, since this recurses in C.
        tree, refused = syntax.parse_leniently(source)
        sys.setrecursionlimit(max(recursion_limit, _RECURSION_LIMIT))
        gc.disable()  # every term lives to the end anyway
        problem = Problem(source, tree, catalogue, inputs, limits, solver)
        running.check_outline(problem.machine(), tree, refused)
        if analysis := deciding.decide(problem, proof):
            with suppress(TooHard, Unsupported, RecursionError, MemoryError):  # the proof stands
                proof.answers = questions.answers(analysis, asked)
    except Unsupported as refusal:
        proof.verdict, proof.diagnostics = "unsupported", refusal.diagnostics
    except TooHard as error:
        proof.verdict, proof.diagnostics = "unknown", [gave_up(error, error.line, error.subject)]
    except (RecursionError, MemoryError):
        proof.verdict, proof.diagnostics = "unknown", [gave_up("it ran out of memory or stack")]
    finally:
        sys.setrecursionlimit(recursion_limit)
        solver.close()
        terms.forget()
        if collects:
            gc.enable()
    if problem and proof.verdict == "unsupported":
        found = dict.fromkeys(
            [*proof.diagnostics, *running.unlisted_names(problem.machine(), tree)]
        )
        proof.diagnostics = sorted(found, key=lambda each: each.line or 0)
    del proof.diagnostics[_MOST_REPORTED:]
    proof.solver_checks = solver.checks
    proof.elapsed_ms = round((time.perf_counter() - started) * 1000, 2)
    return proof
