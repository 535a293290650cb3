"""Guesses many loop invariants, for the checker to keep those that are true.

Most have one form: some quantity stays at or below the greater of its first value and a bound.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from prover.check.invariants import Guess, Holds, NeverFalls, StoredAtMost, Turn, establish
from prover.logic import text
from prover.logic.linear import change, multiples
from prover.logic.outlines import outline
from prover.logic.solver import OUTLINE, Solver
from prover.logic.terms import (
    FALSE,
    INF,
    RESERVED_BITS,
    Term,
    any_of,
    const,
    indicator,
    leaves,
    subterms,
    total,
)
from prover.python.trace import Loop, Variable

_BOUND_VARIABLES = (1 << RESERVED_BITS) - 1
_NOTHING: frozenset[object] = frozenset()  # as the focus of an outline
_MOST_IN_OUTLINE = 200  # guesses per loop
_MOST_QUANTITIES = 8  # per loop, in guesses that relate two of them

Limit = tuple[Term, Term | None]  # a quantity, and a bound for it besides its first value


def infer(solver: Solver, loops: list[Loop], goals: Iterable[Term], depth: float) -> None:
    """Look for invariants over the variables that the goals rest on."""
    relevant = _reachable(loops, goals, lambda t: outline(t, _NOTHING) if depth == OUTLINE else t)
    guesser = _Guesser(solver, relevant, depth)
    for _, group in itertools.groupby(loops, lambda loop: (*loop.outer, loop)[0]):
        nest = [loop for loop in group if loop.again is not FALSE and loop.turn in relevant]
        guesser.quantities |= {loop: guesser.own(loop) for loop in nest}
        if depth == OUTLINE:
            nest = [loop for loop in nest if _needs_guesses(loop, relevant)]
        guesses = {}
        # Inner loops come first, and say how far a turn of the outer one can go.
        for turn in (Turn(loop, loops) for loop in nest):
            own = list(dict.fromkeys(guesser.guesses(turn)))
            if depth != OUTLINE or len(own) <= _MOST_IN_OUTLINE:  # or a later round tries them
                guesses[turn] = own
                establish(solver, {turn: own}, depth)
        if len(guesses) > 1:
            establish(solver, guesses, depth)


def _needs_guesses(loop: Loop, relevant: set[Term]) -> bool:
    """Not if nothing that it tests has changed, and each turn's change is plainly bounded."""
    numeric = (each for each in loop.variables if each.head.sort in (int, float, bool))
    variables = [each for each in numeric if each.head in relevant]
    steps = subterms(outline(each.next, _NOTHING) for each in variables)
    conditions = [outline(loop.again, _NOTHING), *(t.args[0] for t in steps if t.op == "ite")]
    tested = set(subterms(conditions))
    is_open = (each.is_total and change(each.head, each.next).high == INF for each in variables)
    return any(each.head in tested for each in variables) or any(is_open)


class _Guesser:
    def __init__(self, solver: Solver, relevant: set[Term], depth: float) -> None:
        self.solver, self.relevant, self.depth = solver, relevant, depth
        self.used = {term.data for term in relevant if term.op == "apply"}
        self.quantities: dict[Loop, list[Term]] = {}

    def own(self, loop: Loop) -> list[Term]:
        """The program's variables that matter, as numbers."""
        heads = (v.head for v in loop.variables if v.head.data in self.used and not v.is_total)
        return [
            {bool: indicator, str: text.length}.get(head.sort, lambda term: term)(head)
            for head in heads
            if head.sort in (bool, int, float)
            or (head.sort is str and text.length(head) in self.relevant)
        ]

    def guesses(self, turn: Turn) -> Iterator[Guess]:
        loop = turn.loop
        for quantity, bound in self._limits(turn):
            ceilings = [turn.first(quantity), *([] if bound is None else [bound])]
            if not any(ceiling.free & loop.turn.data.bit for ceiling in ceilings):
                yield Holds(any_of(quantity <= each for each in ceilings))
        yield from (NeverFalls(each * sign) for each in self.quantities[loop] for sign in (1, -1))
        yield from self._about_items(loop)

    def _limits(self, turn: Turn) -> list[Limit]:
        loop = turn.loop
        variables = [each for each in loop.variables if each.head.data in self.used]
        totals, own = [each.head for each in variables if each.is_total], self.quantities[loop]
        limits = list(_compared(turn, [loop.turn, *own]))
        tracked = (*own, *_tests(variables, self.relevant))
        limits += [(each * sign, None) for each in tracked for sign in (1, -1)]
        limits += [(each, None) for each in totals]
        mixed = dict.fromkeys(quantity for quantity, _ in limits if quantity.op == "add")
        measures = [loop.turn, *own, *self._in_step(loop), *mixed][: _MOST_QUANTITIES + 1]
        for each in [*totals, *own[:_MOST_QUANTITIES]]:
            rises = self._rises(turn, each, each in totals)
            limits += [(quantity, None) for quantity in _related(turn, each, rises, measures)]
            if each in totals:
                named = (b.data for _, b in limits if b is not None and b.op == "const")
                counts = sorted({n for n in named if n > 0})
                limits += [(each, turn.first(each) + rise * n) for rise in rises for n in counts]
        counters = [each for each in own if _change(turn, each).high == 1][:4]
        limits += [(a + b - loop.turn, None) for a, b in itertools.combinations(counters, 2)]
        return limits

    def _in_step(self, loop: Loop) -> Iterator[Term]:
        """The variables of earlier loops over the same collection, as they were on this turn."""
        for earlier, quantities in reversed(self.quantities.items()):
            if earlier.space == loop.space and earlier.born < loop.born:
                yield from (earlier.at(loop.turn, each) for each in quantities)

    def _rises(self, turn: Turn, quantity: Term, is_total: bool) -> list[Term]:
        """Guesses at the most that one turn adds."""
        step, bit = _change(turn, quantity), turn.loop.turn.data.bit
        fixed = [each for each in _amounts(step) if each.op != "const" and not each.free & bit]
        most = step.high
        if is_total and most > 1:
            most = self.solver.maximum(step, turn.loop.again, self.depth)
        return fixed[:2] + ([const(most)] if 0 < most < INF else [])

    def _about_items(self, loop: Loop) -> Iterator[Guess]:
        """Bounds on numbers that a turn works out from those that earlier turns stored."""
        named = {term.data for term in self.relevant if term.op == "const" and term.sort is int}
        bounds = sorted({0, 1, *map(abs, named)})[: 2 * _MOST_QUANTITIES]
        for each in loop.added:
            stored = each.seen.data
            if stored in self.used and any(t.data is stored for t in subterms([each.made])):
                yield from (StoredAtMost(each, s, n * s) for n in bounds for s in (1, -1))


def _reachable(loops: list[Loop], goals: Iterable[Term], view: Callable[[Term], Term]) -> set[Term]:
    steps = {each.head.data: each for loop in loops for each in loop.variables}
    rounds = {loop.turn.data: loop.again for loop in loops}
    seen: set[Term] = set()
    functions, waiting = set(), list(goals)
    while waiting:
        for term in subterms([view(waiting.pop())], seen):
            if term.op == "apply" and term.data not in functions:
                functions.add(term.data)
                waiting += [fact for fact, _ in term.data.facts]
                waiting += [rounds[term.data]] if term.data in rounds else []
                if term.data in steps:
                    waiting += [steps[term.data].entry, steps[term.data].next]
    return seen


def _tests(variables: list[Variable], relevant: set[Term]) -> Iterator[Term]:
    """For a string that a loop builds up: each test made of it, and those that these rest on."""
    for each in (each for each in variables if each.head.sort is str):
        waiting, seen = [term for term in relevant if term.args == (each.head,)], set[Term]()
        while waiting and len(seen) < 40:
            term = waiting.pop()
            is_test = term.sort is bool and isinstance(term.data, text.Test)
            if is_test and term.args == (each.head,) and term not in seen:
                seen.add(term)
                yield indicator(term)
                waiting += subterms([term.data.of(each.next)])


def _related(turn: Turn, quantity: Term, rises: list[Term], measures: list[Term]) -> Iterator[Term]:
    """Differences that may stay put: a total against a counter, a budget, or the turns."""
    for measure in (each for each in measures if each is not quantity):
        stride = max(_strides(turn, measure), default=0) or 1
        for sign in (-1,) if measure is turn.loop.turn else (-1, 1):
            yield quantity + measure * sign
            yield -quantity + measure * -sign
            yield from (quantity * stride + measure * (rise * sign) for rise in rises)


def _compared(turn: Turn, quantities: list[Term]) -> Iterator[Limit]:
    """Bounds suggested by the comparisons that a turn makes, less what only that turn knows."""
    loop, heads = turn.loop, set(quantities)
    for atom in subterms([loop.again, *(each.next for each in loop.variables)]):
        is_comparison = atom.op in ("le", "eq", "min") and atom.args[0].sort in (int, float)
        if is_comparison and atom.free & loop.turn.data.bit:
            left, right = (leaves(side, ("ite", "min"))[:_MOST_QUANTITIES] for side in atom.args)
            for difference in dict.fromkeys(a - b for a in (atom.args[0], *left) for b in right):
                yield from _suggested(turn, multiples(difference, heads), heads)


def _suggested(turn: Turn, parts: dict[Term, Any], heads: set[Term]) -> Iterator[Limit]:
    moving = [term * factor for term, factor in parts.items() if term in heads]
    if not moving or any(term.free & _BOUND_VARIABLES for term in parts):
        return
    quantity, bit = total(moving), turn.loop.turn.data.bit
    bound = -total(term * factor for term, factor in parts.items() if not term.free & bit)
    strides = _strides(turn, moving[0])
    for slack in {-1, 0, 1, *strides, *(stride - 1 for stride in strides)}:
        yield quantity, bound + const(slack)
        yield -quantity, -bound + const(slack)


def _change(turn: Turn, quantity: Term) -> Term:
    return change(quantity, turn.next(quantity))


def _amounts(step: Term) -> list[Term]:
    """Those that a change is chosen or summed from."""
    return leaves(step, ("ite", "add"))


def _strides(turn: Turn, quantity: Term) -> set[Any]:
    return {abs(each.data) for each in _amounts(_change(turn, quantity)) if each.op == "const"}
