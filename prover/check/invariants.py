"""Checks guessed loop invariants. This is the only way for such a guess to become a fact.

The search only proposes invariants. The conditions for proving one are built here.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from prover.logic import text
from prover.logic.binders import substitution
from prover.logic.linear import change, is_linear
from prover.logic.solver import OUTLINE, Solver
from prover.logic.terms import (
    FALSE,
    INF,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    any_of,
    implies,
    subterms,
)
from prover.python.trace import Added, Loop


@dataclass(frozen=True)
class Holds:
    """A guess that the condition is true at the start of every turn."""

    condition: Term


@dataclass(frozen=True)
class NeverFalls:
    """A guess that no turn lowers this number, so that it is highest on the last turn."""

    quantity: Term


@dataclass(frozen=True)
class StoredAtMost:
    """A guess that `sign` times a number in each item added to a collection is at most `most`."""

    added: Added
    sign: int
    most: int


Guess = Holds | NeverFalls | StoredAtMost


@dataclass(frozen=True, eq=False)
class _Induction:
    assumed: Term  # the invariant, at the start of an arbitrary turn
    preserved: Term  # what must hold after a turn for the invariant to hold on the next
    anchor: Function  # a query that mentions this symbol is given the invariant
    flag: Term = field(default_factory=lambda: Function("guess", bool)())  # enables `assumed`


class Turn:
    """Rewrites a term about an arbitrary turn into one about the first turn, or the next."""

    def __init__(self, loop: Loop, loops: Iterable[Loop]) -> None:
        self.loop, variables = loop, loop.variables
        self._first = {loop.turn: ZERO} | {each.head: each.entry for each in variables}
        self._next = {loop.turn: loop.turn + 1} | {each.head: each.next for each in variables}
        own = subterms([loop.again, *self._first.values(), *self._next.values()])
        fixed = {each for each in own if not each.free & loop.turn.data.bit}
        self._known = fixed - {loop.last} | self._first.keys()
        earlier = (each for each in loops if each.born < loop.born and each not in loop.outer)
        self._earlier = {each.head.data for other in earlier for each in other.variables}

    def first(self, term: Term) -> Term:
        return self._with(self._first, term)

    def next(self, term: Term) -> Term:
        return self._with(self._next, term)

    def describes(self, term: Term) -> bool:
        """Whether it mentions nothing that depends on how many more turns there will be."""
        return all(
            each.data in self._earlier or isinstance(each.data, text.Test)
            for each in self._unknown_parts(term)
            if each.op == "apply"
        )

    def _unknown_parts(self, term: Term) -> Iterator[Term]:
        seen, waiting = set(), [term]
        while waiting:
            if (each := waiting.pop()) not in seen and each not in self._known:
                seen.add(each)
                waiting += each.args
                yield each

    def _with(self, values: dict[Term, Term], term: Term) -> Term:
        tests = {  # rebuild each string test, so that it simplifies over a concatenation
            each: each.data.of(values[each.args[0]])
            for each in self._unknown_parts(term)
            if isinstance(each.data, text.Test) and each.args[0] in values
        }
        return substitution(values | tests)(term)


def establish(solver: Solver, guesses: Mapping[Turn, Sequence[Guess]], depth: float) -> None:
    """Turn guesses into facts if they hold on entry and, assuming each other, after each turn."""
    kept = {
        turn.loop: [found for each in own if (found := _induction(solver, turn, each))]
        for turn, own in guesses.items()
    }
    proven = {each.anchor: list(each.anchor.facts) for own in kept.values() for each in own}
    _assume(kept, lambda each: implies(each.flag, each.assumed))
    unsettled = list(kept)
    while unsettled:
        loop = unsettled.pop(0)
        others = [each.flag for other in kept if other is not loop for each in kept[other]]
        survivors = _survivors(solver, loop, kept[loop], others, depth)
        if len(survivors) < len(kept[loop]):
            kept[loop], unsettled = survivors, [other for other in kept if other is not loop]
    for anchor, facts in proven.items():
        anchor.facts = facts
    _assume(kept, lambda each: each.assumed)
    if any(kept.values()):
        solver.forget_failures()


def _induction(solver: Solver, turn: Turn, guess: Guess) -> _Induction | None:
    """What must be proved for a guess. None if it fails on entry or is not about this loop."""
    loop, anchor = turn.loop, turn.loop.live.data
    match guess:
        case Holds(assumed) if turn.describes(assumed):
            if not solver.impossible(loop.entered & ~turn.first(assumed), (0,)):
                return None
            preserved = turn.next(assumed)
        case NeverFalls(quantity) if turn.describes(quantity):
            highest, following = loop.at(loop.last, quantity), turn.next(quantity)
            assumed = (quantity <= highest) & implies(loop.turn < loop.last, following <= highest)
            preserved = quantity <= following
        case StoredAtMost(added, sign, most) if added in loop.added:
            stored, anchor = added.seen_when & (loop.turn < loop.last), added.seen.data
            assumed = implies(stored, added.seen * sign <= most)
            preserved = implies(added.made_when, added.made * sign <= most)
        case _:
            return None
    return None if assumed is TRUE or preserved is FALSE else _Induction(assumed, preserved, anchor)


def _survivors(
    solver: Solver, loop: Loop, kept: list[_Induction], others: list[Term], depth: float
) -> list[_Induction]:
    """Drop the guesses that some turn can break, until the solver shows that the rest hold."""
    if not kept:
        return kept
    with solver.query(loop.again, depth) as query:
        while kept:
            broken = any_of(~each.preserved for each in kept)
            possible = query.possible(broken, [*others, *(each.flag for each in kept)])
            if possible is False:
                break
            if possible:
                left = [each for each in kept if query.value(each.preserved)]
            else:
                left = [each for each in kept if is_linear(each.assumed)]
            kept = left if len(left) < len(kept) else []
    return kept


def _assume(kept: dict[Loop, list[_Induction]], form: Callable[[_Induction], Term]) -> None:
    for loop, own in kept.items():
        for anchor, group in itertools.groupby(own, lambda each: each.anchor):
            anchor.know(implies(loop.live, all_of(map(form, group))))


def bound_growth(solver: Solver, loop: Loop) -> None:
    """Add the fact that if a turn adds at most k to a number, n turns add at most n * k."""
    for each in (each for each in loop.variables if each.head.sort is int):
        step = change(each.head, each.next)
        highest = step.high
        if each.is_total and highest < INF:  # a calling turn may always exit the loop
            highest = solver.maximum(step, loop.again, OUTLINE)
        for sign, most in ((1, highest), (-1, -step.low)):
            if -INF < most < INF:
                within = (each.head - each.entry) * sign <= loop.turn * most
                each.head.data.know(implies(loop.live, within))
    solver.forget_failures()
