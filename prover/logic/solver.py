"""Questions about terms: can this happen, and how large can that be?"""

import functools
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from prover.diagnostics import Deadline
from prover.logic.bounds import bounds, is_plainly_false
from prover.logic.facts import TRUE_WAY, Facts
from prover.logic.outlines import Focus
from prover.logic.terms import FALSE, INF, TRUE, Function, Number, Term, floor, implies

if TYPE_CHECKING:
    from prover.logic.z3_backend import Backend

DEPTHS = (0, 0.4, 1, 2, 3)
OUTLINE = -0.01  # as a depth, which is asked about on its own
BOUNDLESS = 10**15  # a number that can pass this has, for a reader, no limit


class Solver:
    def __init__(self, effort: int, deadline: Deadline) -> None:
        self.effort, self.deadline = effort, deadline
        self.checks = 0
        self.gave_up = False  # on the latest question that `impossible` put to Z3
        self.ruled_out = {FALSE}  # all that has been shown to be false in every run
        self._failures: dict[object, bool] = {}  # questions asked in vain, and if Z3 gave up
        self._idle: list[Any] = []

    @functools.cached_property
    def backend(self) -> "Backend":
        # Imported late: many programs are proved without Z3, which is slow to load.
        from prover.logic.z3_backend import Backend

        return Backend(self.effort, self.deadline)

    def close(self) -> None:
        if "backend" in vars(self):
            self.backend.close()

    @contextmanager
    def query(self, given: Term, depth: float = 0, focus: Focus | None = None) -> Iterator["Query"]:
        handle = self._idle.pop() if self._idle else self.backend.open_solver()
        self.backend.push(handle)
        try:
            yield Query(self, handle, given, depth, frozenset() if depth == OUTLINE else focus)
        finally:
            self.backend.pop(handle)
            self._idle.append(handle)

    def impossible(
        self, term: Term, depths: Sequence[float] = DEPTHS, focus: Focus | None = None
    ) -> bool:
        """True only if the term is false in every run."""
        question = (term, tuple(depths), focus)
        self.gave_up = self._failures.get(question, False)
        if term not in self.ruled_out and term is not TRUE and question not in self._failures:
            if is_plainly_false(term) or self._is_unsatisfiable(term, depths, focus):
                self.ruled_out.add(term)
            else:
                self._failures[question] = self.gave_up
        return term in self.ruled_out

    def forget_failures(self) -> None:
        """With new facts, an old question is worth asking again."""
        self._failures.clear()

    def _is_unsatisfiable(self, term: Term, depths: Sequence[float], focus: Focus | None) -> bool:
        with self.query(term, depths[0], focus) as query:
            for query.depth in depths:
                if query.gather() or query.depth == depths[0]:
                    possible = query.possible()
                    self.gave_up = possible is None or query.facts.is_full
                    if not possible:
                        return possible is False
        return False

    def maximum(
        self, term: Term, given: Term = TRUE, depth: float = 0, known: Number = INF
    ) -> Number:
        """A whole number that the term cannot pass while `given` holds, or infinity.

        Minus infinity if `given` never holds.
        """
        term = -floor(-term)
        low, high = bounds(term, given)
        if low >= (high := min(high, known)):
            return high
        with self.query(given, depth) as query:
            return query.maximum(term, high)


class Query:
    """One set of facts, which can be asked about many times."""

    def __init__(
        self, solver: Solver, handle: Any, given: Term, depth: float, focus: Focus | None
    ) -> None:
        self.solver, self.depth, self.facts = solver, depth, Facts(focus)
        self._backend, self._handle = solver.backend, handle
        self._model: Any = None
        self.assume(given)

    def assume(self, term: Term) -> None:
        self.facts.mention(term := self.facts.view(term), ways=TRUE_WAY)
        self._backend.add(self._handle, [term])

    def gather(self) -> bool:
        """Take in the facts that the current depth allows. Whether there were any."""
        facts = []
        for fact in self.facts.down_to(self.depth):
            self.solver.deadline.check()
            facts.append(fact)
        self._backend.add(self._handle, facts)
        return bool(facts)

    def possible(self, also: Term = TRUE, flags: Iterable[Term] = ()) -> bool | None:
        """False is certain. True may rest on a missing fact, and None means Z3 gave up."""
        assumptions = list(flags)
        if also is not TRUE:
            assumptions.append(Function("asked", bool)())
            self.assume(implies(assumptions[-1], also))
        self.gather()
        self.solver.checks += 1
        self._model = None
        return self._backend.check(self._handle, assumptions)

    def value(self, term: Term) -> Any:
        """In the example that `possible` just found. A string is a literal, or else a number."""
        if self._model is None:
            self._model = self._backend.model(self._handle)
        value = self._backend.value(self._model, self.facts.view(term))
        literals = self._backend.literals
        return literals[value] if term.sort is str and 0 <= value < len(literals) else value

    def maximum(self, term: Term, high: Number) -> Number:
        self.facts.mention(self.facts.view(term))
        is_huge = high > BOUNDLESS
        if self.possible(term > BOUNDLESS if is_huge else term >= high) is not False:
            return high
        if not (possible := self.possible()):
            return high if possible is None else -INF
        fallback, high = high, min(high, BOUNDLESS)
        reached = self.value(term)
        # The answer is usually at, or next to, a number that the program names.
        named = {abs(t.data) for t in self.facts.terms if t.op == "const" and t.sort is int}
        marks = sorted({sign * n + step for n in named for sign in (1, -1) for step in (0, 1)})
        stride = 1
        while reached < high:
            marks = [mark for mark in marks if reached <= mark < high]
            if marks:
                guess = marks[len(marks) // 2]
            else:
                guess, stride = min(reached + stride - 1, (reached + high) // 2), stride * 8
            exceeded = self.possible(term > guess)
            if exceeded is None:
                break
            if exceeded:
                reached = max(self.value(term), guess + 1)
            else:
                high = guess
        return high if high < BOUNDLESS else fallback
