"""Whether a proved program also keeps guarantees that it did not state, such as a rule's clauses.

The program is not evaluated again, and nothing here can change its own verdict.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.catalogue import Contract
from prover.check.analysis import Analysis
from prover.logic.bounds import is_plainly_false
from prover.logic.solver import DEPTHS, Solver
from prover.logic.terms import FALSE, TRUE, Term, all_of, any_of


def answers(
    analysis: Analysis, asked: Sequence[Guarantee], infer: Callable[[list[Term]], None]
) -> list[bool]:
    """For each guarantee, whether it is proved. `infer` may find invariants for some goals."""
    solver = analysis.solver
    failures = {
        each: any_of(failure for failure, _, _ in analysis.claims.failures(each))
        for each in dict.fromkeys(asked)
    }
    groups = _groups(failures)
    # Finding invariants is slow, so first see whether everything holds without them.
    if analysis.m.finished_loops and not all(solver.impossible(any_of(g), (0,)) for g in groups):
        infer([each for group in groups for each in group])
    unproved = {TRUE}.union(*(_not_ruled_out(solver, group) for group in groups))
    return [failures[each] not in unproved for each in asked]


def _groups(failures: dict[Guarantee, Term]) -> list[list[Term]]:
    """The failures that need the solver, grouped by contract, as those tend to share an answer."""
    alike: dict[Contract, list[Term]] = defaultdict(list)
    for failure, guarantee in {failure: each for each, failure in failures.items()}.items():
        if failure is not TRUE and failure is not FALSE and not is_plainly_false(failure):
            alike[guarantee.contract].append(failure)
    return list(alike.values())


def _not_ruled_out(solver: Solver, failures: list[Term]) -> list[Term]:
    with solver.query(TRUE) as query:

        def sift(group: list[Term]) -> list[Term]:
            possible = bool(group) and query.possible(any_of(group))
            if possible is False:
                return []
            # Any failure that is true in the solver's example is possible, so needs no query.
            rest = [each for each in group if not (possible and query.value(each))]
            if len(group) == 1 or not rest or query.possible(all_of(rest)):
                return group
            seen, middle = [each for each in group if each not in rest], len(rest) // 2
            return seen + sift(rest[:middle]) + sift(rest[middle:])

        for query.depth in DEPTHS:
            if failures and (query.gather() or query.depth == 0):
                failures = sift(failures)
    return failures
