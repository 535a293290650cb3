"""Simplifying a term keeps its value, and all that is read off a term is true of that value.

Each expression is made twice from the same choices: as a term, and as plain Python.
"""

import math
import operator
from fractions import Fraction
from random import Random

import pytest

from prover.diagnostics import Deadline
from prover.logic import terms, text
from prover.logic.binders import substitute, variable
from prover.logic.bounds import bounds, decide, is_plainly_false
from prover.logic.linear import change
from prover.logic.solver import Solver
from prover.logic.terms import INF, Function, all_of, conjuncts, const, eq

RANGES = [(-INF, INF), (0, INF), (-3, 2), (0, 1), (1, 5), (-INF, -1)]
WORDS = ["", "a", "b", "ab", "ba", "aab", "abab"]
ON_NUMBERS = [
    *((each, each) for each in (operator.add, operator.sub, operator.mul)),
    (terms.least, min),
    (terms.greatest, max),
    (lambda a, _: terms.magnitude(a), lambda a, _: abs(a)),
    (lambda a, _: terms.floor(a), lambda a, _: math.floor(a)),
]
DIVISIONS = [
    (terms.floor_div, operator.floordiv),
    (terms.modulo, operator.mod),
    (terms.ratio, Fraction),
]
COMPARISONS = [(eq, operator.eq), *((each, each) for each in (operator.le, operator.lt))]
TESTS = {"has": str.__contains__, "starts": str.startswith, "ends": str.endswith}
MEANINGS = {
    **{"not": operator.not_, "and": lambda *each: all(each), "eq": operator.eq, "le": operator.le},
    **{"add": operator.add, "mul": operator.mul, "min": min, "div": operator.floordiv},
    **{"ratio": Fraction, "real": Fraction, "floor": math.floor},
    "ite": lambda test, yes, no: yes if test else no,
}


class Maker:
    """Each method gives a term and its value."""

    def __init__(self, seed):
        self.random, self.values = Random(seed), {}
        for low, high in self.random.sample(RANGES, 3):
            value = self.random.randint(max(low, -6), min(high, 6))
            self.values[Function("n", int, low=low, high=high)()] = value
        self.numbers = list(self.values)
        self.texts = [Function("s", str)() for _ in range(2)]
        self.values |= {each: self.random.choice(WORDS) for each in self.texts}

    def _either(self, make, depth):
        test, yes, no = self.truth(depth - 1), make(depth - 1), make(depth - 1)
        return terms.ite(test[0], yes[0], no[0]), yes[1] if test[1] else no[1]

    def _applied(self, operations, one, other):
        symbolic, plain = self.random.choice(operations)
        return symbolic(one[0], other[0]), plain(one[1], other[1])

    def number(self, depth):
        form = self.random.randrange(7 if depth > 0 else 2)
        if form == 0:
            value = self.random.choice([*range(-3, 4), *range(-3, 4), Fraction(-3, 2), 10**400])
            return const(value), value
        if form == 1:
            return (symbol := self.random.choice(self.numbers)), self.values[symbol]
        if form == 2:
            return self._either(self.number, depth)
        one, other = self.number(depth - 1), self.number(depth - 1)
        can_divide = form == 3 and other[1] and one[0].sort is other[0].sort is int
        return self._applied(DIVISIONS if can_divide else ON_NUMBERS, one, other)

    def string(self, depth):
        form = self.random.randrange(5 if depth > 0 else 2)
        if form == 0:
            return const(value := self.random.choice(WORDS)), value
        if form == 1:
            return (symbol := self.random.choice(self.texts)), self.values[symbol]
        if form == 2:
            return self._either(self.string, depth)
        one, other = self.string(depth - 1), self.string(depth - 1)
        return text.concat([one[0], other[0]]), one[1] + other[1]

    def truth(self, depth):
        form = self.random.randrange(7 if depth > 0 else 3)
        if form < 3:
            return self._applied(COMPARISONS, self.number(depth - 1), self.number(depth - 1))
        if form == 3:
            name = self.random.choice(list(TESTS))
            tests = [(text.same, operator.eq), (lambda *a: text.matches(name, *a), TESTS[name])]
            return self._applied(tests, self.string(depth), self.string(depth - 2))
        if form == 4:
            return self._either(self.truth, depth)
        logic = [(each, each) for each in (operator.and_, operator.or_)]
        logic += [(terms.implies, operator.le), (eq, operator.eq)]
        return self._applied(logic, self.truth(depth - 1), self.truth(depth - 1))

    def value(self, term):
        if term.op == "const" or term in self.values:
            return self.values.get(term, term.data)
        args = [self.value(each) for each in term.args]
        if term.op != "apply":
            return MEANINGS[term.op](*args)
        if term.data is text.JOINED or term.data is text.LENGTH:
            return "".join(args) if term.data is text.JOINED else len(*args)
        pattern = [term.data.pattern] if isinstance(term.data, text.Test) else []
        return TESTS[term.data.name](*args, *pattern)


@pytest.fixture
def makers():
    yield map(Maker, range(1500))
    terms.reset()


def test_a_term_has_the_value_of_what_it_was_built_from(makers):
    for maker in makers:
        for term, value in (maker.number(3), maker.truth(3), maker.string(3)):
            assert maker.value(term) == value, term


def test_a_number_is_within_its_bounds(makers):
    for maker in makers:
        term, value = maker.number(2)
        assert term.low <= value <= term.high, term
        facts = [maker.truth(0) for _ in range(4)] + [(term <= 1, value <= 1)]
        given = all_of(fact if holds else ~fact for fact, holds in facts)
        low, high = bounds(term, given)
        assert low <= value <= high, (term, given)


def test_what_is_true_is_never_plainly_false(makers):
    for maker in makers:
        facts = [maker.truth(1) for _ in range(4)]
        given = all_of(fact if holds else ~fact for fact, holds in facts)
        assert not is_plainly_false(given), given
        asked, holds = facts[0][0] & ~facts[1][0], facts[0][1] and not facts[1][1]
        assert decide(asked, set(conjuncts(given))) in (None, holds)


def test_a_change_is_the_difference(makers):
    for maker in makers:
        before, (after, value) = maker.numbers[0], maker.number(3)
        assert maker.value(change(before, after)) == value - maker.values[before], after


def test_substitution_keeps_a_value(makers):
    for maker in makers:
        stand_in, (replacement, value) = variable(), maker.number(1)
        if replacement.sort is int:
            maker.numbers, maker.values[stand_in] = [*maker.numbers, stand_in], value
            term, expected = maker.number(3)
            assert maker.value(substitute(term, {stand_in: replacement})) == expected, term


def test_the_solver_never_rules_out_what_is_so(makers):
    solver = Solver(100_000, Deadline(600))
    for _, maker in zip(range(300), makers, strict=False):
        term, holds = maker.truth(3)
        pinned = all_of(eq(symbol, const(value)) for symbol, value in maker.values.items())
        assert not solver.impossible(pinned & (term if holds else ~term)), term
    solver.close()
