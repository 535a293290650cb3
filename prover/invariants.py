"""Finds loop invariants by guessing many and keeping those that survive a turn (Houdini).

Every guess has one form: some quantity stays at or below the greater of its first value and a
fixed bound. So a guess holds on entry by construction, and only the step needs the solver.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from prover.logic import text
from prover.logic.outlines import outline
from prover.logic.solver import OUTLINE, Solver
from prover.logic.terms import (
    FALSE,
    INF,
    ONE,
    RESERVED_BITS,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    any_of,
    const,
    implies,
    indicator,
    ite,
    leaves,
    subterms,
    total,
)
from prover.python.loops import Loop, Variable

_BOUND_VARIABLES = (1 << RESERVED_BITS) - 1
_NOTHING: frozenset[object] = frozenset()  # as the focus of an outline
_MOST_IN_OUTLINE = 200  # guesses per loop
_MOST_QUANTITIES = 8  # per loop, in guesses that relate two of them


@dataclass(frozen=True, eq=False)
class _Guess:
    assumed: Term  # at the start of any turn
    preserved: Term  # what a turn that goes round must establish
    anchor: Function  # whose mention brings the assumption into a query
    flag: Term = field(default_factory=lambda: Function("guess", bool)())  # switches it on


class Invariants:
    def __init__(
        self, solver: Solver, loops: list[Loop], ghosts: Collection[Variable], depth: float
    ) -> None:
        self.solver, self.loops, self.ghosts, self.depth = solver, loops, ghosts, depth
        self._quantities: dict[Loop, list[Variable]] = {}

    def infer(self, goals: Iterable[Term]) -> None:
        """Add, as facts about each loop, invariants over the variables that the goals rest on."""
        relevant = _reachable(
            self.loops, goals, lambda t: outline(t, _NOTHING) if self.depth == OUTLINE else t
        )
        for _, group in itertools.groupby(self.loops, lambda loop: (*loop.outer, loop)[0]):
            nest = [loop for loop in group if loop.again is not FALSE and loop.turn in relevant]
            guesses = {}
            for loop in nest:
                self._quantities[loop] = self._own(loop, relevant)
            if self.depth == OUTLINE:
                nest = [loop for loop in nest if self._needs_guesses(loop, relevant)]
            for loop in nest:  # inner ones come first, and say how far a turn of the outer can go
                guesses[loop] = list(self._guesses(loop, relevant))
                if self.depth == OUTLINE and len(guesses[loop]) > _MOST_IN_OUTLINE:
                    guesses[loop].clear()  # a later round tries them, if any is needed
                self._houdini({loop: guesses[loop]})
            if len(nest) > 1:
                self._houdini(guesses)

    def _needs_guesses(self, loop: Loop, relevant: set[Term]) -> bool:
        """Not if nothing that it tests has changed, and each turn's change is plainly bounded."""
        variables = [
            each
            for each in loop.variables
            if each.head in relevant and each.head.sort in (int, float, bool)
        ]
        steps = subterms(outline(each.next, _NOTHING) for each in variables)
        tested = set(
            subterms([outline(loop.again, _NOTHING), *(t.args[0] for t in steps if t.op == "ite")])
        )
        is_open = (each in self.ghosts and _change(each).high == INF for each in variables)
        return any(each.head in tested for each in variables) or any(is_open)

    def _houdini(self, guesses: dict[Loop, list[_Guess]]) -> None:
        kept = dict(guesses)
        proven = {
            guess.anchor: list(guess.anchor.facts) for each in kept.values() for guess in each
        }
        _assume(kept, lambda guess: implies(guess.flag, guess.assumed))
        unsettled = list(kept)
        while unsettled:
            loop = unsettled.pop(0)
            others = [guess.flag for other in kept if other is not loop for guess in kept[other]]
            survivors = self._survivors(loop, kept[loop], others)
            if len(survivors) < len(kept[loop]):
                kept[loop], unsettled = survivors, [other for other in kept if other is not loop]
        for anchor, facts in proven.items():
            anchor.facts = facts
        _assume(kept, lambda guess: guess.assumed)

    def _survivors(self, loop: Loop, guesses: list[_Guess], others: list[Term]) -> list[_Guess]:
        if not guesses:
            return guesses
        with self.solver.query(loop.again, self.depth) as query:
            while guesses:
                broken = any_of(~guess.preserved for guess in guesses)
                possible = query.possible(broken, [*others, *(guess.flag for guess in guesses)])
                if possible is False:
                    break
                if possible:
                    left = [guess for guess in guesses if query.value(guess.preserved)]
                else:
                    left = [guess for guess in guesses if _is_linear(guess.assumed)]
                guesses = left if len(left) < len(guesses) else []
        return guesses

    def _own(self, loop: Loop, relevant: set[Term]) -> list[Variable]:
        """The program's variables that matter, as numbers."""
        used = {term.data for term in relevant if term.op == "apply"}
        variables = (each for each in loop.variables if each.head.data in used)
        return [_as_number(v) for v in variables if v not in self.ghosts and _counts(v, relevant)]

    def _guesses(self, loop: Loop, relevant: set[Term]) -> Iterator[_Guess]:
        used = {term.data for term in relevant if term.op == "apply"}
        variables = [each for each in loop.variables if each.head.data in used]
        ghosts = [each for each in variables if each in self.ghosts]
        own = self._quantities[loop]
        turn = Variable(loop.turn, ZERO, loop.turn + 1)
        limits = list(_compared(loop, [turn, *own]))
        limits += [
            (_times(each, sign), None)
            for each in (*own, *_tests(variables, relevant))
            for sign in (1, -1)
        ]
        limits += [(each, None) for each in ghosts]
        mixed = {q.head: q for q, _ in limits if q.head.op == "add"}.values()
        measures = [turn, *own, *self._in_step(loop), *mixed][: _MOST_QUANTITIES + 1]
        for each in [*ghosts, *own[:_MOST_QUANTITIES]]:
            rises = self._rises(loop, each)
            limits += [(quantity, None) for quantity in _related(each, rises, measures)]
            if each in ghosts:
                counts = {
                    b.data for _, b in limits if b is not None and b.op == "const" and b.data > 0
                }
                limits += [(each, each.entry + rise * n) for rise in rises for n in counts]
        for one, other in itertools.combinations([q for q in own if _change(q).high == 1][:4], 2):
            limits.append((_sum(_sum(one, other), _times(turn, -1)), None))

        pairs = {}
        for quantity, bound in limits:
            ceilings = [quantity.entry, *([] if bound is None else [bound])]
            if not any(ceiling.free & loop.turn.data.bit for ceiling in ceilings):
                now, then = (
                    any_of(value <= c for c in ceilings) for value in (quantity.head, quantity.next)
                )
                pairs[now] = then
        for quantity in (_times(each, sign) for each in own for sign in (1, -1)):
            # What never falls is at its highest on the last turn.
            highest = loop.at(loop.last, quantity.head)
            below = (quantity.head <= highest) & implies(
                loop.turn < loop.last, quantity.next <= highest
            )
            pairs[below] = quantity.head <= quantity.next
        for assumed, preserved in pairs.items():
            if assumed is not TRUE and preserved is not FALSE:
                yield _Guess(assumed, preserved, loop.live.data)
        yield from _item_guesses(loop, used, relevant)

    def _in_step(self, loop: Loop) -> Iterator[Variable]:
        """The variables of earlier loops over the same collection, as they were on this turn."""
        for earlier, quantities in reversed(self._quantities.items()):
            if earlier.space == loop.space and earlier.born < loop.born:
                for each in quantities:
                    yield Variable(
                        *(earlier.at(t, each.head) for t in (loop.turn, ZERO, loop.turn + 1))
                    )

    def _rises(self, loop: Loop, quantity: Variable) -> list[Term]:
        """Guesses at the most that one turn adds."""
        change = _change(quantity)
        fixed = [
            step
            for step in _steps(change)
            if step.op != "const" and not step.free & loop.turn.data.bit
        ]
        most = change.high
        if quantity in self.ghosts and most > 1:
            most = self.solver.maximum(change, loop.again, self.depth)
        return fixed[:2] + ([const(most)] if 0 < most < INF else [])


def know_plain_bounds(solver: Solver, loop: Loop, ghosts: Collection[Variable]) -> None:
    """A number that no turn changes by more than so much needs no guess, and no solver."""
    for each in (each for each in loop.variables if each.head.sort is int):
        change = _change(each)
        highest = change.high
        if each in ghosts and highest < INF:  # a turn that makes a call may be the last
            highest = solver.maximum(change, loop.again, OUTLINE)
        for sign, most in ((1, highest), (-1, -change.low)):
            if most < INF:
                within = (each.head - each.entry) * sign <= loop.turn * most
                each.head.data.know(implies(loop.live, within))


def _assume(guesses: dict[Loop, list[_Guess]], form: Callable[[_Guess], Term]) -> None:
    for loop, each in guesses.items():
        for anchor, group in itertools.groupby(each, lambda guess: guess.anchor):
            anchor.know(implies(loop.live, all_of(map(form, group))))


def _item_guesses(loop: Loop, used: set[Function], relevant: set[Term]) -> Iterator[_Guess]:
    """Bounds on numbers that a turn works out from those that earlier turns stored."""
    named = {term.data for term in relevant if term.op == "const" and term.sort is int}
    bounds = sorted({0, 1, *map(abs, named)})[: 2 * _MOST_QUANTITIES]
    for each in loop.added:
        if each.seen.data in used and any(t.data is each.seen.data for t in subterms([each.made])):
            for bound, sign in itertools.product(bounds, (1, -1)):
                stored = each.seen_when & (loop.turn < loop.last)
                assumed = implies(stored, each.seen * sign <= bound * sign)
                preserved = implies(each.made_when, each.made * sign <= bound * sign)
                yield _Guess(assumed, preserved, each.seen.data)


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


def _counts(variable: Variable, relevant: set[Term]) -> bool:
    sort = variable.head.sort
    return sort in (bool, int, float) or (sort is str and text.length(variable.head) in relevant)


def _as_number(variable: Variable) -> Variable:
    convert = {bool: indicator, str: text.length}.get(variable.head.sort, lambda term: term)
    return Variable(*map(convert, (variable.head, variable.entry, variable.next)))


def _tests(variables: list[Variable], relevant: set[Term]) -> Iterator[Variable]:
    """For a string that a loop builds up: each test made of it, and those that these rest on."""
    for each in (each for each in variables if each.head.sort is str):
        waiting, seen = [term for term in relevant if term.args == (each.head,)], set[Term]()
        while waiting and len(seen) < 40:
            term = waiting.pop()
            if (
                term.args == (each.head,)
                and term.sort is bool
                and isinstance(term.data, text.Test)
                and term not in seen
            ):
                seen.add(term)
                yield Variable(
                    *(indicator(term.data.of(s)) for s in (each.head, each.entry, each.next))
                )
                waiting += subterms([term.data.of(each.next)])


def _times(quantity: Variable, factor: Any) -> Variable:
    return Variable(quantity.head * factor, quantity.entry * factor, quantity.next * factor)


def _sum(one: Variable, other: Variable) -> Variable:
    return Variable(one.head + other.head, one.entry + other.entry, one.next + other.next)


def _related(quantity: Variable, rises: list[Term], measures: list[Variable]) -> Iterator[Variable]:
    """Differences that may stay put: a total against a counter, a budget, or the turns."""
    for measure in measures:
        if measure is quantity:
            continue
        stride = (
            max((abs(s.data) for s in _steps(_change(measure)) if s.op == "const"), default=0) or 1
        )
        for sign in (-1,) if measure is measures[0] else (-1, 1):
            yield _sum(quantity, _times(measure, sign))
            yield _sum(_times(quantity, -1), _times(measure, -sign))
            for rise in rises:
                yield _sum(_times(quantity, stride), _times(measure, rise * sign))


def _compared(loop: Loop, quantities: list[Variable]) -> Iterator[tuple[Variable, Term | None]]:
    """Bounds suggested by the comparisons that a turn makes, less what only that turn knows."""
    by_head, bit = {each.head: each for each in quantities}, loop.turn.data.bit
    for atom in subterms([loop.again, *(each.next for each in loop.variables)]):
        if (
            atom.op not in ("le", "eq", "min")
            or not atom.free & bit
            or atom.args[0].sort not in (int, float)
        ):
            continue
        left, right = (leaves(side, ("ite", "min"))[:_MOST_QUANTITIES] for side in atom.args)
        for difference in dict.fromkeys(a - b for a in (atom.args[0], *left) for b in right):
            yield from _suggested(_linear(difference, by_head), by_head, bit)


def _suggested(
    parts: dict[Term, Any], by_head: dict[Term, Variable], bit: int
) -> Iterator[tuple[Variable, Term | None]]:
    moving = [_times(by_head[term], factor) for term, factor in parts.items() if term in by_head]
    if not moving or any(term.free & _BOUND_VARIABLES for term in parts):
        return
    quantity = functools.reduce(_sum, moving)
    bound = -total(term * factor for term, factor in parts.items() if not term.free & bit)
    strides = {abs(step.data) for step in _steps(_change(moving[0])) if step.op == "const"}
    for slack in {-1, 0, 1, *strides, *(stride - 1 for stride in strides)}:
        yield quantity, bound + const(slack)
        yield _times(quantity, -1), -bound + const(slack)


def _linear(term: Term, atoms: Collection[Term] = ()) -> dict[Term, Any]:
    parts: dict[Term, Any] = defaultdict(int)
    waiting: list[tuple[Term, Any]] = [(term, 1)]
    while waiting:
        each, factor = waiting.pop()
        if each.op == "const":
            parts[ONE] += factor * each.data
        elif each.op in ("add", "real") and each not in atoms:
            waiting += [(arg, factor) for arg in each.args]
        elif each.op == "mul" and each.args[0].op == "const":
            waiting.append((each.args[1], factor * each.args[0].data))
        else:
            parts[each] += factor
    return {each: factor for each, factor in parts.items() if factor}


def _change(quantity: Variable) -> Term:
    """`next - head`, with `head` cancelled wherever that is plain."""

    @functools.cache
    def of(term: Term) -> Term:
        parts = _linear(term - quantity.head)
        holders = [each for each in parts if each.op == "ite" and parts[each] == 1]
        if quantity.head in parts and holders:
            inner = next(
                (each for each in holders if quantity.head in subterms(each.args[1:])), None
            )
            if inner is not None:
                rest = total(
                    each * n for each, n in parts.items() if each not in (inner, quantity.head)
                )
                return rest + ite(inner.args[0], of(inner.args[1]), of(inner.args[2]))
        return total(each * factor for each, factor in parts.items())

    return of(quantity.next)


def _steps(change: Term) -> list[Term]:
    """The amounts that a change is chosen or summed from."""
    return leaves(change, ("ite", "add"))


def _is_linear(term: Term) -> bool:
    return not any(each.op == "mul" and each.args[0].op != "const" for each in subterms([term]))
