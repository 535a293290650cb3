"""The checker of loop invariants: the only way for a guess about a loop to become a fact.

A guess says only *what* may be true. What must be shown for it is worked out here.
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
    """This is true at the start of every turn."""

    condition: Term


@dataclass(frozen=True)
class NeverFalls:
    """No turn lowers this number, so it is at its highest on the last."""

    quantity: Term


@dataclass(frozen=True)
class StoredAtMost:
    """A number in the items that turns add to a collection, times `sign`, is at most `most`."""

    added: Added
    sign: int
    most: int


Guess = Holds | NeverFalls | StoredAtMost


@dataclass(frozen=True, eq=False)
class _Induction:
    assumed: Term  # at the start of any turn
    preserved: Term  # what a turn that goes round must then establish
    anchor: Function  # whose mention brings the assumption into a query
    flag: Term = field(default_factory=lambda: Function("guess", bool)())  # switches it on


class Turn:
    """Reads a term about the start of a turn as one about the first turn, or about the next."""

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
        tests = {  # a test is taken through what is joined to the string, as when it was made
            each: each.data.of(values[each.args[0]])
            for each in self._unknown_parts(term)
            if isinstance(each.data, text.Test) and each.args[0] in values
        }
        return substitution(values | tests)(term)


def establish(solver: Solver, guesses: Mapping[Turn, Sequence[Guess]], depth: float) -> None:
    """Make facts of the guesses that hold on entry and, given each other, survive every turn."""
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
    """None if the guess is false on entry, or is not about this loop's turns."""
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
    """Drops what some turn can break, until the solver shows that no turn breaks any."""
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
    """If no turn adds more than so much to a number, then n turns add at most n times that."""
    for each in (each for each in loop.variables if each.head.sort is int):
        step = change(each.head, each.next)
        highest = step.high
        if each.is_total and highest < INF:  # a turn that makes a call may be the last
            highest = solver.maximum(step, loop.again, OUTLINE)
        for sign, most in ((1, highest), (-1, -step.low)):
            if -INF < most < INF:
                within = (each.head - each.entry) * sign <= loop.turn * most
                each.head.data.know(implies(loop.live, within))
    solver.forget_failures()
