"""Solver queries for the worst case. If one is too hard, the answer is looser but still true."""

import itertools
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from prover.diagnostics import TooHard
from prover.logic.bounds import bounds
from prover.logic.solver import BOUNDLESS, Solver
from prover.logic.terms import INF, TRUE, Number, Term, any_of, subterms
from prover.python.trace import Call

K = TypeVar("K")
_MOST_CASES = 20  # with more calls or cases than this, skip the solver where possible
_MOST_TERMS = 300  # the same, for the size of a term


class Extremes:
    def __init__(self, solver: Solver, depth: float, places: int) -> None:
        """`places` is the number of places in the program that call the tool."""
        self.solver, self.depth, self._has_many_calls = solver, depth, places > _MOST_CASES

    def highest(self, number: Term, given: Term, promised: Number = INF) -> Number:
        """An upper bound, rounded up. One above BOUNDLESS is dropped unless written or promised."""
        high = min(promised, bounds(number, given)[1])
        is_large = next(itertools.islice(subterms([number]), _MOST_TERMS, None), None) is not None
        if high > BOUNDLESS or not (is_large or self._has_many_calls):
            with suppress(TooHard):
                high = min(high, self.solver.maximum(number, given, self.depth, promised))
        if high > BOUNDLESS and number.op != "const":
            return promised
        return high if type(high) is float else math.ceil(high)

    def reachable(self, calls: list[Call]) -> list[Call]:
        """The calls that may happen. A lone call is kept, since its count was already checked."""
        return calls if len(calls) == 1 else self.possible({each: each.path.term for each in calls})

    def possible(self, cases: Mapping[K, Term]) -> list[K]:
        """The keys of `cases`, without those whose condition is shown never to hold."""
        unseen = {key: when for key, when in cases.items() if when is not TRUE}
        if unseen and len(cases) <= _MOST_CASES:
            with suppress(TooHard), self.solver.query(any_of(unseen.values()), self.depth) as query:
                while unseen and (found := query.possible(any_of(unseen.values()))):
                    left = {key: when for key, when in unseen.items() if not query.value(when)}
                    unseen = left if len(left) < len(unseen) else {}
                if unseen and found is False:
                    return [key for key in cases if key not in unseen]
        return list(cases)
