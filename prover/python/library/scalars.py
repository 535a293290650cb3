"""Builtins and `math` functions that give one number, string or bool."""

import ast
import decimal
import math
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from functools import partial

from prover.logic import terms, text
from prover.logic.terms import Function, Term, cached, const, implies
from prover.python import decimals, formatting, heap, numbers, opaque, strings, untyped
from prover.python.accessors import (
    as_record,
    has_tag,
    is_scalar,
    is_untyped,
    not_finite,
    number_of,
    real_type,
    sign_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.comparing import NUMBERS, describe, truth
from prover.python.iteration import listed
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import check_size, check_types, fold
from prover.python.operators import binary
from prover.python.subscripts import whole_number
from prover.python.values import SCALARS, Scalar, Sym, Value


def _expect(m: Machine, function: Callable[..., object], value: Value, *kinds: type) -> None:
    if type_of(value) not in kinds:
        check_types(m, function, value)
        m.refuse(f"`{function.__name__}` of {describe(value)}", "Check the type first.")


def _is_known(*values: Value) -> bool:
    return all(value is None or type(value) in SCALARS for value in values)


def _each_type(m: Machine, value: Value, action: Callable[[Value], Value], *kinds: type) -> Value:
    return m.cases(untyped.expected(m, unmixed(value), int, float, *kinds, or_rich=True), action)


def _whole(m: Machine, value: Value, rounding: str) -> Value:
    """For a Decimal, or a float that is not finite."""
    if type_of(value) is Decimal:
        return value_of(decimals.to_whole(m, value, rounding))
    m.raise_if(terms.eq(sign_of(value), terms.ZERO), ValueError, "the number may be NaN")
    m.throw(OverflowError, "the number may be infinite")


@models(len)
def _len(m: Machine, value: Value, /) -> Value:
    if type_of(value := unmixed(value)) is str:
        return value_of(text.length(term_of(value)))
    if type_of(value) is bytes:
        return Sym(m.fresh("length", int, low=0, high=text.LENGTH.high))
    if is_untyped(value):
        rich = heap.is_rich(m, value.term)
        sized = untyped.is_one_of(m, value.term, list, dict, str) | rich
        m.expect(sized, TypeError, "the data may have no length")
        m.may_raise("the data may have no length", TypeError, rich)
        return value_of(heap.length(m, value.term))
    if (seq := listed(m, value)) is None:
        check_types(m, len, value)
        m.refuse(f"`len` of {describe(value)}", "Make it a list first.")
    if type_of(value) is range:
        m.raise_if(seq.length > text.LENGTH.high, OverflowError, "the range is too long")
    return value_of(seq.length)


@models(bool, by_case=False)
def _bool(m: Machine, value: Value = False, /) -> Value:
    return value_of(truth(m, value))


@models(int)
def _int(m: Machine, value: Value = 0, /) -> Value:
    def of(option: Value) -> Value:
        if _is_known(option):
            check_size(len(option) if type(option) is str else 0, 1000)
            return fold(m, int, option)
        _expect(m, int, option, *SCALARS, Decimal)
        if not is_scalar(option):
            return _whole(m, option, decimal.ROUND_DOWN)
        if type_of(option) is not str:
            return value_of(numbers.truncate(number_of(option)))
        accepts, result = strings.reading_int()
        m.raise_if(~accepts(term_of(option)), ValueError, "the text may not be a whole number")
        return Sym(result(term_of(option)))

    return _each_type(m, value, of, str)


@cached
def _reading_float() -> tuple[Function, Function]:
    largest = heap.LARGEST_FLOAT
    return Function("float kind", int), Function("float of", float, low=-largest, high=largest)


@models(float)
def _float(m: Machine, value: Value = 0, /) -> Value:
    def of(option: Value) -> Value:
        if _is_known(option):
            return fold(m, float, option)
        _expect(m, float, option, *SCALARS, Decimal)
        if has_tag(option, Decimal):
            amount, finite, _ = opaque.parts(option)
            m.may_raise("it may be a signalling NaN", ValueError, ~finite)
            m.floats_may_overflow = True
            return choose(finite, numbers.as_float(m, amount), numbers.any_float(m))
        if type_of(option) is not str:
            return Sym(numbers.to_float(m, option)) if is_scalar(option) else option
        kind, result = (function(term_of(option)) for function in _reading_float())
        m.raise_if(kind < -2, ValueError, "the text may not be a number")
        sign = terms.greatest(const(-1), terms.least(kind, terms.ONE))
        return choose(kind > 1, Sym(result), not_finite(sign))

    return _each_type(m, value, of, str)


@models(str, by_case=False)
def _str(m: Machine, value: Value = "", /) -> Value:
    return formatting.convert(m, value)


@models(repr, by_case=False)
def _repr(m: Machine, value: Value, /) -> Value:
    return formatting.convert(m, value, "r")


@models(format, by_case=False)
def _format(m: Machine, value: Value, spec: Value = "", /) -> Value:
    return formatting.formatted(m, value, spec)


@models(abs)
def _abs(m: Machine, value: Value, /) -> Value:
    def of(option: Value) -> Value:
        _expect(m, abs, option, *NUMBERS, Decimal, timedelta)
        if type_of(option) in (Decimal, timedelta):
            is_negative = opaque.parts(as_record(option))[0] < 0
            signed = (partial(binary, m, ast.Mult, option, sign) for sign in (-1, 1))
            result = as_record(m.branch(is_negative, *signed))
            return opaque.remade(real_type(result), m.fresh, *opaque.parts(result))
        if not is_scalar(option):
            return not_finite(terms.magnitude(sign_of(option)))
        return (
            abs(option)
            if isinstance(option, int | float)
            else value_of(terms.magnitude(number_of(option)))
        )

    return _each_type(m, value, of)


@models(divmod)
def _divmod(m: Machine, left: Value, right: Value, /) -> Value:
    if any(type_of(side) not in (*NUMBERS, object, Decimal, timedelta) for side in (left, right)):
        m.refuse("`divmod` of what is not a number")
    return binary(m, ast.FloorDiv, left, right), binary(m, ast.Mod, left, right)


@models(round)
def _round(m: Machine, number: Value, ndigits: Value = None) -> Value:
    return _each_type(m, number, lambda option: _rounded(m, option, ndigits))


def _rounded(m: Machine, number: Value, ndigits: Value) -> Value:
    _expect(m, round, number, *NUMBERS, Decimal)
    if ndigits is not None and (type(ndigits) is not int or abs(ndigits) > 30):
        m.refuse("`round` to a number of places that is not a small constant")
    if _is_known(number):
        return fold(m, round, number, ndigits)
    if not is_scalar(number) and ndigits is None:
        return _whole(m, number, decimal.ROUND_HALF_EVEN)
    if type_of(number) is Decimal:
        return decimals.quantize(m, number, ndigits or 0, decimal.ROUND_HALF_EVEN)
    if not is_scalar(number):
        return number
    exact = number_of(number)
    if exact.sort is int:
        unit = 10 ** max(0, -(ndigits or 0))
        return value_of(
            exact if unit == 1 else numbers.nearest(terms.ratio(exact, const(unit))) * unit
        )
    if ndigits is None:
        return value_of(numbers.nearest(exact))
    if ndigits < 0:
        m.may_raise("the rounded float may be too large", OverflowError)
        return numbers.any_float(m)
    scale = const(10**ndigits)
    return Sym(numbers.rounded(terms.ratio(numbers.nearest(exact * scale), scale)))


@models(ord)
def _ord(m: Machine, character: Value, /) -> Value:
    if type_of(character := untyped.expected(m, character, str, or_rich=True)) is not str:
        m.refuse(f"`ord` of {describe(character)}", "Convert it with `str`.")
    if _is_known(character):
        return fold(m, ord, character)
    wrong = ~terms.eq(text.length(term_of(character)), terms.ONE)
    m.raise_if(wrong, TypeError, "it may not be one character")
    return Sym(m.fresh("code point", int, low=0, high=0x10FFFF))


@models(chr)
def _chr(m: Machine, code: Value, /) -> Value:
    number = whole_number(m, code)
    m.may_raise("this may not be a character", when=~terms.between(0, number, 0x110000))
    if number.op == "const" and 0 <= number.data < 0x110000:
        return chr(number.data)
    result = m.fresh("character", str)
    result.data.know(terms.eq(text.length(result), terms.ONE))
    return Sym(result)


def _numeric(
    function: Callable[..., object],
    finite: Callable[[Machine, Scalar], Value],
    otherwise: Callable[[Term], Value] | None = None,
) -> None:
    """`otherwise` takes a Decimal, or a float that is not finite."""

    @models(function)
    def model(m: Machine, value: Value, /) -> Value:
        def of(option: Value) -> Value:
            _expect(m, function, option, *NUMBERS, *[Decimal] * (function in _TO_WHOLE))
            if _is_known(option):
                return fold(m, function, option)
            if is_scalar(option):
                return finite(m, option)
            if function in _TO_WHOLE:
                return _whole(m, option, _TO_WHOLE[function])
            return otherwise(sign_of(option)) if otherwise else m.refuse("this on infinity or NaN")

        return _each_type(m, value, of)


_TO_WHOLE: dict[object, str] = {
    math.floor: decimal.ROUND_FLOOR,
    math.ceil: decimal.ROUND_CEILING,
    math.trunc: decimal.ROUND_DOWN,
}


def _never(m: Machine, value: Value) -> bool:
    numbers.to_float(m, value)
    return False


def _sqrt(m: Machine, value: Value) -> Value:
    square = numbers.to_float(m, value)
    m.raise_if(square < 0, ValueError, "the number may be negative")
    root = m.fresh("root", float, low=0, high=2**512)
    root.data.know(
        implies(square >= 1, (root >= 1) & (root <= square)) & implies(square <= 1, root <= 1)
    )
    return Sym(root)


_numeric(math.floor, lambda m, value: value_of(terms.floor(number_of(value))))
_numeric(math.ceil, lambda m, value: value_of(-terms.floor(-number_of(value))))
_numeric(math.trunc, _int)
_numeric(math.fabs, lambda m, value: Sym(terms.magnitude(numbers.to_float(m, value))))
_numeric(math.sqrt, _sqrt)
_numeric(math.isnan, _never, lambda sign: value_of(terms.eq(sign, terms.ZERO)))
_numeric(math.isinf, _never, lambda sign: value_of(~terms.eq(sign, terms.ZERO)))
_numeric(math.isfinite, lambda m, value: not _never(m, value), lambda _: False)
