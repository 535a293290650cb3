"""`entails`: whether keeping some clauses means keeping others, for comparing rules."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.catalogue import Catalogue
from prover.check.entailment import Entailment
from prover.diagnostics import Deadline, Limits, TooHard, Unsupported
from prover.logic import terms
from prover.logic.solver import Solver
from prover.search import witnesses


def entails(
    given: Sequence[Guarantee],
    goals: Sequence[Guarantee],
    tools: Collection[str],
    catalogue: Catalogue,
    limits: Limits = Limits(),  # noqa: B008 - frozen
) -> bool | None:
    """Of runs that call only these tools. True is proved, False is witnessed, and None neither."""
    solver = Solver(limits.solver_effort, Deadline(limits.seconds))
    try:
        with suppress(TooHard, Unsupported, RecursionError):
            entailment = Entailment(given, catalogue, solver, limits)
            if not (left := [each for each in goals if not entailment.follows(each, tools)]):
                return True
            if limits.refute and witnesses.differ(given, left, tools, catalogue, solver.deadline):
                return False
        return None
    finally:
        solver.close()
        terms.reset()
