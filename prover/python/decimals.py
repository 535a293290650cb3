"""Arithmetic on Decimals, in the default context, which no program can reach or change.

A result is rounded to 28 digits. That changes nothing in a sum of modest, coarse numbers, and the
gate passes only coarse Decimals to tools, so a running total of money is exact.
"""

import ast
import decimal
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from clauz3._types.kinds import MOST_PLACES
from prover.logic import terms
from prover.logic.terms import FALSE, TRUE, ZERO, Term, const, eq, implies, ite, magnitude
from prover.python import numbers, opaque
from prover.python.accessors import has_tag, number_of, type_of
from prover.python.machine import Machine
from prover.python.values import Record, Value

_DIGITS = 28
_EXACT_BELOW = 10 ** (_DIGITS - MOST_PLACES)
_SURELY_FITS = opaque.LARGEST_DECIMAL**3  # far below where Overflow is raised
_OPERATIONS: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: terms.ratio,
}
_TO_WHOLE: dict[str, Callable[[Term], Term]] = {
    decimal.ROUND_HALF_EVEN: numbers.nearest,
    decimal.ROUND_DOWN: numbers.truncate,
    decimal.ROUND_FLOOR: terms.floor,
    decimal.ROUND_CEILING: lambda exact: -terms.floor(-exact),
    decimal.ROUND_UP: lambda exact: _outwards(exact, -terms.floor(-magnitude(exact))),
    decimal.ROUND_HALF_UP: lambda exact: _outwards(
        exact, terms.floor(magnitude(exact) + const(Fraction(1, 2)))
    ),
}


def _outwards(exact: Term, size: Term) -> Term:
    return ite(exact >= 0, size, -size)


def parts(value: Value) -> list[Term]:
    """The amount, whether it is finite, and whether it is coarse. An int is all three."""
    if has_tag(value, Decimal):
        return opaque.parts(value)
    return [terms.real(number_of(value)), TRUE, TRUE]


def make(m: Machine, amount: Term, finite: Term, coarse: Term) -> Record:
    return opaque.remade(Decimal, m.fresh, terms.real(amount), finite, coarse)


def calculate(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    """For a Decimal with a Decimal or an int."""
    if op not in _OPERATIONS:
        m.may_raise("Decimals may not allow this")
        return opaque.some(Decimal, m.fresh)
    (amount, finite, coarse), (its_amount, its_finite, its_coarse) = parts(left), parts(right)
    exact, both = _OPERATIONS[op](amount, its_amount), finite & its_finite
    by_zero = eq(its_amount, ZERO) if op is ast.Div else FALSE
    problem = ~both | by_zero | (magnitude(exact) > _SURELY_FITS)
    m.may_raise("a Decimal may be huge or not finite, or a divisor zero", when=problem)
    stays_coarse = op in (ast.Add, ast.Sub) or (
        op is ast.Mult and {type_of(left), type_of(right)} != {Decimal}
    )
    result = rounded(m, exact, both, coarse & its_coarse & const(stays_coarse))
    if op is not ast.Div or its_finite is TRUE:
        return result
    anything = opaque.some(Decimal, m.fresh)  # dividing by infinity gives zero
    return m.branch(its_finite, lambda: result, lambda: anything)


def rounded(m: Machine, exact: Term, finite: Term, coarse: Term) -> Record:
    near = m.fresh("to 28 digits", float)
    error = magnitude(exact) * Fraction(1, 10 ** (_DIGITS - 1)) + const(Fraction(1, 10**40))
    # Rounding never carries a number past one that has few digits, such as a whole cent.
    cents, is_modest = exact * 100, magnitude(exact) < 10 ** (_DIGITS - 3)
    beside = (near * 100 >= terms.floor(cents)) & (near * 100 <= -terms.floor(-cents))
    near.data.know((near <= exact + error) & (near >= exact - error))
    near.data.know(implies(is_modest, beside), cost=1)
    unchanged = coarse & (magnitude(exact) < _EXACT_BELOW)
    return make(m, ite(unchanged, exact, near), finite, coarse | m.fresh("coarse", bool))


def to_whole(m: Machine, value: Value, rounding: str) -> Term:
    amount, finite, _ = parts(value)
    m.may_raise("the Decimal may be infinite or NaN", when=~finite)
    m.assume(finite)
    return _TO_WHOLE[rounding](amount)


def quantize(m: Machine, value: Value, places: int, rounding: str) -> Value:
    if rounding not in _TO_WHOLE or abs(places) > MOST_PLACES:
        m.refuse("this rounding of a Decimal")
    (amount, finite, _), scale = parts(value), Fraction(10) ** places
    too_long = magnitude(amount * scale) >= 10**_DIGITS - 1
    m.may_raise("it may have too many digits", decimal.InvalidOperation, ~finite | too_long)
    return make(m, _TO_WHOLE[rounding](amount * scale) * (1 / scale), finite, TRUE)
