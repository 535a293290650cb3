"""Gathers the facts that bear on some terms, so that the solver never sees a quantifier.

A fact can mention new terms, which have facts of their own, without end. So each term has a
depth, and a query goes deeper only when it must. Leaving a fact out can only lose a proof.
"""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from prover.logic import text
from prover.logic.binders import BINDERS, exists, instance, space_of, substitution, witness
from prover.logic.outlines import Focus, outline
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    between,
    cached,
    const,
    eq,
    greatest,
    implies,
    leaves,
    make,
    real,
)

Fact = Term | tuple[Term, Term]  # perhaps with the part of it that needs facts in turn
TRUE_WAY, _FALSE_WAY, _BOTH = 1, 2, 3
_OPPOSITE = {TRUE_WAY: _FALSE_WAY, _FALSE_WAY: TRUE_WAY, _BOTH: _BOTH}
_MOST_TERMS = 20_000
_WITNESS = 0.25  # the cost of one: a few may rest on each other at any depth, but not endlessly


class Facts:
    def __init__(self, focus: Focus | None) -> None:
        self._focus = focus  # if set, everything is seen in outline
        self.terms: dict[Term, float] = {}  # with the depth at which each was met
        self.tests: dict[Term, list[text.Test]] = defaultdict(list)  # by the string tested
        self._waiting: list[tuple[float, int, Callable[..., Fact], tuple[Any, ...]]] = []
        self._ways: dict[Term, int] = {}
        self._order = itertools.count()
        self._pairs: dict[Any, tuple[dict[Any, float], dict[Any, float]]] = defaultdict(
            lambda: ({}, {})
        )

    def view(self, term: Term) -> Term:
        return term if self._focus is None else outline(term, self._focus)

    def mention(self, root: Term, depth: float = 0, ways: int = _BOTH) -> None:
        """`ways` is whether facts are wanted for the term being true, being false, or both."""
        waiting = [(root, ways)]
        while waiting:
            term, ways = waiting.pop()
            known = self._ways.get(term, 0)
            if not (ways := ways & ~known):
                continue
            self._ways[term] = known | ways
            if not known:
                self.terms[term] = depth
            if term.op in ("and", "not"):
                inner = _OPPOSITE[ways] if term.op == "not" else ways
                waiting += [(arg, inner) for arg in term.args]
            elif term.op == "exists":
                self._quantifier(term, depth, ways)
            elif term.op == "some" and self._focus is not None:
                if term.args[0] is FALSE:  # a witness
                    self._position(space_of(term), term, depth)
            elif not known:
                waiting += [(arg, _BOTH) for arg in term.args[: -1 if term.op in BINDERS else None]]
                self._atom(term, depth)

    def _atom(self, term: Term, depth: float) -> None:
        if term.op == "apply":
            self._application(term, depth)
        elif term.op == "some":
            self._later(depth + _WITNESS, _meets_its_condition, term)
            self._position(space_of(term), term, depth)
        elif term.op == "tally":
            self._later(depth, _tally_bounds, term)
            self._later(depth + 1, _tally_is_positive, term)
        elif term.op == "eq" and term.args[0].sort is str:
            for side in _opaque_sides(term.args):
                self._pair_up(("equal", side.data), 0, term, depth, _carry_test)

    def _quantifier(self, term: Term, depth: float, ways: int) -> None:
        """If it is true it has a witness; if it is false, no position that we meet is one."""
        if ways & TRUE_WAY:
            self._later(depth + _WITNESS, _witnessed, term)
        if ways & _FALSE_WAY:
            self._pair_up(space_of(term), 0, term, depth, _instantiated, cost=1)

    @property
    def is_full(self) -> bool:
        return len(self.terms) > _MOST_TERMS

    def down_to(self, depth: float) -> Iterator[Term]:
        """The facts not given yet, as far as this depth."""
        while self._waiting and self._waiting[0][0] < depth + 1:
            if self.is_full and self._waiting[0][0] > 0:
                return
            own, _, make_fact, args = heapq.heappop(self._waiting)
            made = _remembered(make_fact, *args)
            fact, news = made if isinstance(made, tuple) else (made, made)
            if fact is not TRUE:
                self.mention(self.view(news), own, TRUE_WAY)
                yield self.view(fact)

    def _later(self, depth: float, make_fact: Callable[..., Fact], *args: Any) -> None:
        heapq.heappush(self._waiting, (depth, next(self._order), make_fact, args))

    def _pair_up(
        self, key: Any, side: int, item: Any, depth: float, fact: Callable[..., Fact], cost: int = 0
    ) -> None:
        """Under each key, every item on side 0 gives a fact with every item on side 1."""
        sides = self._pairs[key]
        if item not in sides[side]:
            sides[side][item] = depth
            for other, its_depth in sides[1 - side].items():
                pair = (other, item) if side else (item, other)
                self._later(max(depth, its_depth) + cost, fact, *pair)

    def _application(self, term: Term, depth: float) -> None:
        function: Function = term.data
        if type(term.low) is not float or type(term.high) is not float:
            self._later(depth, _range, term)
        if function.rule:
            self._later(depth, function.rule, term, *term.args)
        if function.params or function.facts:
            arguments = dict(zip(function.params, term.args, strict=True))
            replace = substitution(arguments)
            for fact, cost in function.facts:
                self._later(depth + cost, replace, fact)
            for param, arg in arguments.items():
                self._position(space_of(param), arg, depth)
        if function.on_test:
            self._pair_up(("result", function), 0, term, depth, _fact_from_test)
        if function.sees_argument_tests:
            for side in _opaque_sides(term.args[:1]):
                self._pair_up(("argument", side.data), 0, term, depth, _fact_from_test)
        if isinstance(function, text.Test):
            self._test(function, term.args[0], depth)
        elif function.name == "rounded":
            self._later(depth, self._monotonic, term)

    def _test(self, test: text.Test, subject: Term, depth: float) -> None:
        for other in self.tests[subject]:
            self._later(depth, text.relation, test, other, subject)
            self._later(depth, text.relation, other, test, subject)
        self.tests[subject].append(test)
        if test is not text.LENGTH:
            self._later(depth + 3, text.is_pattern_if_no_longer, test, subject)
        if text.is_opaque(subject):
            self._pair_up(("equal", subject.data), 1, test, depth, _carry_test)
            self._pair_up(("result", subject.data), 1, test, depth, _fact_from_test)
            self._pair_up(("argument", subject.data), 1, test, depth, _fact_from_test)

    def _position(self, space: object, position: Term, depth: float) -> None:
        if space is not None:
            self._pair_up(space, 1, position, depth, _instantiated, cost=1)

    def _monotonic(self, rounded: Term) -> Term:
        """Rounding to a float never carries a number past one that is a float already."""
        numbers = {
            term.data for term in self.terms if term.op == "const" and term.sort in (int, float)
        }
        marks = sorted(n for n in numbers | {0, 1, -1} if abs(n) < 2**53 and float(n) == n)[:40]
        exact = rounded.args[0]
        return all_of(
            implies(exact <= mark, rounded <= mark) & implies(exact >= mark, rounded >= mark)
            for mark in marks
        )


@cached
def _remembered(make_fact: Callable[..., Fact], *args: Any) -> Fact:
    """The queries of one proof mostly need the same facts."""
    return make_fact(*args)


def _meets_its_condition(some: Term) -> Term:
    return implies(some.args[0], instance(some, some))


def _range(term: Term) -> Term:
    # Built directly: `le` would fold these away, since the term's bounds already say so.
    convert = real if term.sort is float else lambda bound: bound
    ends = [(term.low, 1), (term.high, -1)]
    return all_of(
        make("le", (convert(const(bound)), term)[::order], bool)
        for bound, order in ends
        if type(bound) is not float
    )


def _witnessed(binder: Term) -> tuple[Term, Term]:
    body = instance(binder, witness(binder))
    return implies(binder, body), body


def _instantiated(binder: Term, position: Term) -> tuple[Term, Term]:
    body = instance(binder, position)
    return implies(body, binder), ~body


def _tally_bounds(tally: Term) -> Term:
    count, body = tally.args
    most = TRUE if type(body.high) is float else tally <= greatest(count, ZERO) * body.high
    return _range(tally) & most


def _tally_is_positive(tally: Term) -> Term:
    def adds(position: Term) -> Term:
        return between(0, position, tally.args[0]) & (instance(tally, position) > 0)

    return eq(tally > 0, exists(space_of(tally), adds))


def _fact_from_test(application: Term, test: text.Test) -> Term:
    fact: Term = application.data.on_test(application, test)
    return fact


def _opaque_sides(texts: tuple[Term, ...]) -> Iterator[Term]:
    return (side for each in texts for side in leaves(each) if text.is_opaque(side))


def _carry_test(equality: Term, test: text.Test) -> Term:
    return implies(equality, eq(*map(test.of, equality.args)))
