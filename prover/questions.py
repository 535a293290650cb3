"""Whether a proved program also keeps guarantees that it did not state, such as a rule's clauses.

The program is not evaluated again, and nothing here can change its own verdict.
"""

from collections.abc import Sequence

from clauz3.guarantees import Guarantee
from prover.analysis import Analysis
from prover.logic.bounds import is_plainly_false
from prover.logic.solver import DEPTHS, Solver
from prover.logic.terms import FALSE, TRUE, Term, all_of, any_of


def answers(analysis: Analysis, asked: Sequence[Guarantee]) -> list[bool]:
    """For each guarantee, whether it is proved."""
    failures = {
        each: any_of(failure for failure, _ in analysis.claims.failures(each))
        for each in dict.fromkeys(asked)
    }
    left = [each for each in dict.fromkeys(failures.values()) if each is not TRUE]
    left = [each for each in left if each is not FALSE and not is_plainly_false(each)]
    left = _not_ruled_out(analysis.solver, left)
    if left and analysis.m.finished_loops:
        analysis.infer(left, depth=1)
        left = _not_ruled_out(analysis.solver, left)
    unproved = {TRUE, *left}
    return [failures[each] not in unproved for each in asked]


def _not_ruled_out(solver: Solver, failures: list[Term]) -> list[Term]:
    """Most of a hundred rules go the same way, so they are asked about in groups."""
    if not failures:
        return []
    with solver.query(TRUE) as query:

        def sift(group: list[Term]) -> list[Term]:
            if query.possible(any_of(group)) is False:
                return []
            if len(group) == 1 or query.possible(all_of(group)):
                return group
            middle = len(group) // 2
            return sift(group[:middle]) + sift(group[middle:])

        for query.depth in DEPTHS:
            if failures and (query.gather() or query.depth == 0):
                failures = sift(failures)
    return failures
