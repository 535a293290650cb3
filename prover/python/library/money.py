"""Making and rounding a `Decimal`."""

import decimal
from decimal import Decimal

from prover.logic.terms import FALSE, TRUE, Function, Term, cached
from prover.python import decimals, heap, opaque, strings, untyped
from prover.python.accessors import has_tag, is_scalar, number_of, term_of, type_of
from prover.python.library.registry import method, models
from prover.python.machine import Machine
from prover.python.native import fold
from prover.python.values import Record, Value


@cached
def _reading(name: str, sort: type) -> Function:
    return Function(f"Decimal {name}", sort)


@models(Decimal)
def _decimal(m: Machine, value: Value = 0) -> Value:
    return m.cases(
        untyped.expected(m, value, int, float, str, list, or_rich=True),
        lambda option: _of(m, option),
    )


def _of(m: Machine, value: Value) -> Value:
    kind = type_of(value)
    if type(value) in (int, bool, float) or (type(value) is str and len(value) < 100):
        return fold(m, Decimal, value)
    if kind is Decimal:
        return value
    if kind in (int, bool, float):
        finite = is_scalar(value)
        amount = number_of(value) if finite else m.fresh("amount", float)
        coarse = TRUE if kind is not float else m.fresh("coarse", bool)
        return decimals.make(m, amount, TRUE if finite else FALSE, coarse)
    if kind is str and (number := strings.number_spelt(term_of(value))) is not None:
        return decimals.make(m, number, TRUE, TRUE)
    m.hazards.add(heap.SIGNALLING)
    if kind is not str:
        m.may_raise("this may not be a number")
        return opaque.some(Decimal, m.fresh)

    def symbol(name: str, sort: type) -> Term:
        return _reading(name, sort)(term_of(value))

    m.expect(symbol("is a number", bool), decimal.InvalidOperation, "the text may not be a number")
    return opaque.some(Decimal, symbol)


@method(Decimal, "quantize")
def _quantize(m: Machine, value: Record, exp: Value, rounding: Value = None) -> Value:
    unit = opaque.known(exp) if has_tag(exp, Decimal) else None
    how = decimal.ROUND_HALF_EVEN if rounding is None else rounding
    if unit is None or opaque.known(value) is not None or type(how) is not str:
        m.refuse("this rounding of a Decimal")
    return decimals.quantize(m, value, -unit.as_tuple().exponent, how)


@method(Decimal, "is_finite")
def _is_finite(m: Machine, value: Record, /) -> Value:
    return value.fields[2]
