"""Arithmetic on numbers that are not all known.

A float is a real number, and each operation rounds its exact result. All that is assumed of
rounding is that it errs by at most a part in 2**53 and never passes a float.
"""

import ast
import functools
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from prover.logic import terms
from prover.logic.terms import FALSE, INF, ONE, ZERO, Function, Number, Term, cached, const, eq, ite
from prover.python import heap
from prover.python.accessors import (
    is_scalar,
    not_finite,
    number_of,
    sign_of,
    term_of,
    type_of,
    value_of,
)
from prover.python.heap import LARGEST_FLOAT
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.values import Sym, Value

_OVERFLOWS = 2**1024 - 2**970  # the least number that rounds to infinity
_EXACT: dict[type, Callable[[Term, Term], Term]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
_SIGNS: dict[type, int] = {ast.Add: 1, ast.Sub: -1}
_LOGICAL: dict[type, Callable[[Term, Term], Term]] = {
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: lambda a, b: ~eq(a, b),
}


@cached
def _rounding(low: Number, high: Number, clamps: bool = False) -> Function:
    def rule(rounded: Term, exact: Term) -> Term:
        error = terms.magnitude(exact) * Fraction(1, 2**53) + const(Fraction(1, 2**200))
        close = (rounded <= exact + error) & (rounded >= exact - error)
        return close | overflows(exact) if clamps else close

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
    m.raise_if(overflows(number), OverflowError, "the int may be too large for a float")
    if number.op == "const":
        return const(float(number.data))
    return ite(terms.magnitude(number) <= 2**53, terms.real(number), _clamped(number))


def _clamped(exact: Term) -> Term:
    """Rounded, where it is known not to overflow."""
    low, high = max(exact.low, -LARGEST_FLOAT), min(exact.high, LARGEST_FLOAT)
    return rounded(exact) if low > high else _rounding(low, high, True)(terms.real(exact))


def any_float(m: Machine) -> Value:
    number = Sym(m.fresh("float", float, low=-LARGEST_FLOAT, high=LARGEST_FLOAT))
    return choose(m.fresh("is finite", bool), number, _any_not_finite(m))


def _any_not_finite(m: Machine) -> Value:
    return not_finite(m.fresh("sign", int, low=-1, high=1))


def as_float(m: Machine, exact: Term) -> Value:
    """The result of an operation, which is infinity if it is too large."""
    if m.floats_may_overflow and (too_large := m.settle(overflows(exact))) is not FALSE:
        sign = ite(exact > 0, ONE, -ONE)
        return choose(too_large, not_finite(sign), Sym(_clamped(exact)))
    m.forbid(overflows(exact), "may-overflow", "this float could overflow", "Check its range.")
    return Sym(rounded(exact))


def calculate(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    kinds = {type_of(left), type_of(right)}
    if op in _LOGICAL and kinds == {bool}:
        return value_of(_LOGICAL[op](term_of(left), term_of(right)))
    if op in (*_LOGICAL, ast.LShift, ast.RShift):
        if float in kinds:
            m.throw(TypeError, "a float has no bits to work on", mistake=True)
        m.may_raise("the shift may be negative or huge", when=const(op not in _LOGICAL))
        return Sym(m.fresh("bits", int))
    if op is ast.Pow:
        return _power(m, left, right)
    convert: Callable[[Value], Term] = partial(to_float, m) if float in kinds else number_of
    first, second = (convert(side) if is_scalar(side) else ONE for side in (left, right))
    if op in (ast.Div, ast.FloorDiv, ast.Mod):
        m.raise_if(eq(second, ZERO), ZeroDivisionError, "division by zero")
    if not (is_scalar(left) and is_scalar(right)):
        return _beyond_finite(m, op, left, right)
    if float in kinds:
        exact = _EXACT.get(op, terms.ratio)(first, second)
        return as_float(m, exact) if op in (*_EXACT, ast.Div) else any_float(m)
    if op is ast.Div:
        return _divide(m, first, second)
    whole = {**_EXACT, ast.Mod: terms.modulo, ast.FloorDiv: terms.floor_div}
    return value_of(whole[op](first, second))


def _beyond_finite(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    if op not in _EXACT:
        return any_float(m)
    if op is ast.Mult or not (is_scalar(left) or is_scalar(right)):
        return _any_not_finite(m)
    return not_finite(sign_of(left) if is_scalar(right) else sign_of(right) * _SIGNS[op])


def _power(m: Machine, base: Value, exponent: Value) -> Value:
    if type_of(base) is not float and type(exponent) is int and 0 <= exponent <= 4:
        return value_of(functools.reduce(operator.mul, [number_of(base)] * exponent, ONE))
    m.may_raise("the power may be too large, or divide by zero")
    if type_of(exponent) is float and not (is_scalar(base) and number_of(base).low >= 0):
        m.hazards.add(heap.RICH)  # it may be a complex number
        return heap.anything(m)
    if float in (type_of(base), type_of(exponent)):
        return any_float(m)
    whole = m.fresh("power", int, low=1 if number_of(base).low >= 1 else -INF)
    return choose(number_of(exponent) >= 0, Sym(whole), any_float(m))


def _divide(m: Machine, dividend: Term, divisor: Term) -> Sym:
    exact, size = terms.ratio(dividend, divisor), terms.magnitude(dividend)
    if divisor.op != "const":
        # Changes nothing, since the divisor is a whole number, but needs no nonlinear reasoning.
        exact = terms.greatest(-size, terms.least(exact, size))
    m.raise_if(overflows(dividend) & overflows(exact), OverflowError, "too large for a float")
    return Sym(_clamped(exact))


def truncate(number: Term) -> Term:
    return ite(number >= 0, terms.floor(number), -terms.floor(-number))


def nearest(number: Term) -> Term:
    """Halves go to the even neighbour."""
    shifted = number + const(Fraction(1, 2))
    up = terms.floor(shifted)
    return up - terms.indicator(eq(up, shifted) & (terms.modulo(up, const(2)) > 0))
