"""Arithmetic on numbers that are not all known.

A float is a real number, and each operation rounds its exact result. All that is assumed of
rounding is that it errs by at most a part in 2**53 and never passes a float.
"""

import ast
import operator
import sys
from collections.abc import Callable
from fractions import Fraction

from prover.logic import terms
from prover.logic.terms import INF, ONE, ZERO, Function, Number, Term, cached, const, eq, ite
from prover.python.machine import Machine
from prover.python.values import Sym, Value, is_scalar, number_of, term_of, type_of, value_of

LARGEST_FLOAT = int(sys.float_info.max)
_OVERFLOWS = 2**1024 - 2**970  # the least number that rounds to infinity
_TOO_BIG = "Whole numbers from a tool have no limit: use `//`, or check the number's range first."
_EXACT = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_LOGICAL: dict[type, Callable[[Term, Term], Term]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: lambda a, b: ~eq(a, b),
}


@cached
def _rounding(low: Number, high: Number) -> Function:
    def rule(rounded: Term, exact: Term) -> Term:
        error = terms.magnitude(exact) * Fraction(1, 2**53) + const(Fraction(1, 2**200))
        return (rounded <= exact + error) & (rounded >= exact - error)

    lowest = Fraction(float(low)) if -_OVERFLOWS < low < _OVERFLOWS else -INF
    highest = Fraction(float(high)) if -_OVERFLOWS < high < _OVERFLOWS else INF
    return Function("rounded", float, low=lowest, high=highest, rule=rule)


def rounded(exact: Term) -> Term:
    return _rounding(exact.low, exact.high)(terms.real(exact))


def overflows(exact: Term) -> Term:
    return (exact >= _OVERFLOWS) | (exact <= -_OVERFLOWS)


def to_float(m: Machine, value: Value) -> Term:
    number = number_of(value)
    if number.sort is float:
        return number
    m.raise_if(overflows(number), OverflowError, "the int may be too large for a float", _TOO_BIG)
    if number.op == "const":
        return const(float(number.data))
    return ite(terms.magnitude(number) <= 2**53, terms.real(number), rounded(number))


def finite(m: Machine, exact: Term) -> Sym:
    problem = "this float could overflow to infinity"
    m.forbid(overflows(exact), "may-overflow", problem, "Check the number's range first.")
    return Sym(rounded(exact))


def calculate(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    kinds = {type_of(left), type_of(right)}
    if not (is_scalar(left) and is_scalar(right)):
        m.refuse("arithmetic on infinity or NaN", "Check the number with `math.isfinite` first.")
    if op in _LOGICAL and kinds == {bool}:
        return value_of(_LOGICAL[op](term_of(left), term_of(right)))
    if float in kinds:
        one, other = to_float(m, left), to_float(m, right)
    else:
        one, other = number_of(left), number_of(right)
    if op in (ast.Div, ast.FloorDiv, ast.Mod):
        hint = "Check that the divisor is not zero first."
        m.raise_if(eq(other, ZERO), ZeroDivisionError, "division by zero", hint)
    if float in kinds:
        if op in _EXACT or op is ast.Div:
            return finite(m, _EXACT.get(op, terms.ratio)(one, other))
    elif op is ast.Div:
        return _divide(m, one, other)
    elif op in _EXACT:
        return value_of(_EXACT[op](one, other))
    elif op in (ast.FloorDiv, ast.Mod):
        return value_of((terms.modulo if op is ast.Mod else terms.floor_div)(one, other))
    elif op is ast.Pow and type(right) is int and 0 <= right <= 4:
        power = ONE
        for _ in range(right):
            power *= one
        return value_of(power)
    m.refuse("this operator, on these numbers", "Use +, -, *, / or, on ints, // and %.")


def _divide(m: Machine, one: Term, other: Term) -> Sym:
    exact, size = terms.ratio(one, other), terms.magnitude(one)
    if other.op != "const":
        # Changes nothing, since the divisor is a whole number, but needs no nonlinear reasoning.
        exact = terms.greatest(-size, terms.least(exact, size))
    m.raise_if(overflows(one) & overflows(exact), OverflowError, "too large for a float", _TOO_BIG)
    return Sym(rounded(exact))


def truncate(number: Term) -> Term:
    return ite(number >= 0, terms.floor(number), -terms.floor(-number))


def nearest(number: Term) -> Term:
    """Halves go to the even neighbour."""
    shifted = number + const(Fraction(1, 2))
    up = terms.floor(shifted)
    return up - terms.indicator(eq(up, shifted) & (terms.modulo(up, const(2)) > 0))
