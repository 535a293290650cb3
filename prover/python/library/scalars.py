"""Builtins and `math` functions that give one number, string or bool."""

import ast
import math
from typing import Any

from prover.logic import terms, text
from prover.logic.terms import Function, cached, const, implies
from prover.python import formatting, numbers, strings
from prover.python.answers import any_float
from prover.python.comparing import NUMBERS, describe, truth
from prover.python.iteration import listed
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.native import check_size, check_types, fold
from prover.python.operators import binary
from prover.python.subscripts import whole_number
from prover.python.values import (
    SCALARS,
    UNKNOWN,
    Sym,
    Value,
    number_of,
    term_of,
    type_of,
    value_of,
)


def _expect(m: Machine, function: Any, value: Value, *kinds: type) -> None:
    if type_of(value) not in kinds:
        if function in (int, float, abs):
            check_types(m, function, value)
        m.refuse(f"`{function.__name__}` of {describe(value)}", "Check the type first.")


def _is_known(*values: Value) -> bool:
    return all(value is None or type(value) in SCALARS for value in values)


@models(print, by_case=False)
def _print(
    m: Machine, /, *_: Value, sep: Value = None, end: Value = None, flush: Value = 0
) -> None:
    for separator in (sep, end):
        _expect(m, print, separator, str, type(None))


@models(len)
def _len(m: Machine, value: Value, /) -> Value:
    if type_of(value) is str:
        return value_of(text.length(term_of(value)))
    if (seq := listed(m, value)) is None:
        check_types(m, len, value)
        m.refuse(f"`len` of {describe(value)}", "Make it a list first.")
    if type_of(value) is range:
        m.raise_if(seq.length > text.LENGTH.high, OverflowError, "the range is too long", "")
    return value_of(seq.length)


@models(bool, by_case=False)
def _bool(m: Machine, value: Value = False, /) -> Value:
    return value_of(truth(m, value))


@models(int)
def _int(m: Machine, value: Value = 0, /) -> Value:
    if _is_known(value):
        check_size(len(value) if type(value) is str else 0, 1000)
        return fold(m, int, value)
    _expect(m, int, value, *SCALARS)
    if type_of(value) is not str:
        return value_of(numbers.truncate(number_of(value)))
    accepts, result = strings.reading_int()
    hint = "Catch ValueError, or check with `isdecimal` first."
    m.raise_if(~accepts(value.term), ValueError, "the text may not be a whole number", hint)
    return Sym(result(value.term))


@cached
def _reading_float() -> tuple[Function, Function]:
    largest = numbers.LARGEST_FLOAT
    return Function("float kind", int), Function("float of", float, low=-largest, high=largest)


@models(float)
def _float(m: Machine, value: Value = 0, /) -> Value:
    if _is_known(value):
        return fold(m, float, value)
    _expect(m, float, value, *SCALARS)
    if type_of(value) is not str:
        return Sym(numbers.to_float(m, value))
    kind, result = (function(value.term) for function in _reading_float())
    m.raise_if(kind < 0, ValueError, "the text may not be a number", "Catch ValueError.")
    return any_float(kind, result)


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
    _expect(m, abs, value, *NUMBERS)
    return abs(value) if _is_known(value) else value_of(terms.magnitude(number_of(value)))


@models(divmod)
def _divmod(m: Machine, left: Value, right: Value, /) -> Value:
    for side in (left, right):
        _expect(m, divmod, side, int, bool)
    return binary(m, ast.FloorDiv, left, right), binary(m, ast.Mod, left, right)


@models(round)
def _round(m: Machine, number: Value, ndigits: Value = None) -> Value:
    _expect(m, round, number, *NUMBERS)
    if ndigits is not None and (type(ndigits) is not int or abs(ndigits) > 30):
        m.refuse("`round` to a number of places that is not a small constant")
    if _is_known(number):
        return fold(m, round, number, ndigits)
    exact = number_of(number)
    if exact.sort is int:
        unit = 10 ** max(0, -(ndigits or 0))
        return value_of(
            exact if unit == 1 else numbers.nearest(terms.ratio(exact, const(unit))) * unit
        )
    if ndigits is None:
        return value_of(numbers.nearest(exact))
    if ndigits < 0:
        m.refuse("rounding a float to tens or more", "Round it to an int first.")
    scale = const(10**ndigits)
    return Sym(numbers.rounded(terms.ratio(numbers.nearest(exact * scale), scale)))


@models(isinstance)
def _isinstance(m: Machine, value: Value, kinds: Value, /) -> Value:
    wanted = kinds if type(kinds) is tuple else getattr(kinds, "__args__", (kinds,))
    plain = type(kinds) is tuple or type(kinds) in (type, type(int | str))
    own = type_of(value)
    if not plain or not all(type(kind) is type for kind in wanted) or value is UNKNOWN:
        m.refuse("this use of `isinstance`", "Name plain types, such as `int` or `dict`.")
    if not isinstance(own, type) or own.__module__.startswith(("prover.", "clauz3.")):
        m.refuse(f"`isinstance` of {describe(value)}")
    return issubclass(own, wanted)


@models(ord)
def _ord(m: Machine, character: Value, /) -> Value:
    _expect(m, ord, character, str)
    if _is_known(character):
        return fold(m, ord, character)
    wrong = ~terms.eq(text.length(character.term), terms.ONE)
    m.raise_if(wrong, TypeError, "it may not be one character", "Check the length first.")
    return Sym(m.fresh("code point", int, low=0, high=0x10FFFF))


@models(chr)
def _chr(m: Machine, code: Value, /) -> Value:
    number = whole_number(m, code)
    m.forbid(~terms.between(0, number, 0x110000), "may-raise", "this may not be a character", "")
    if number.op == "const" and 0 <= number.data < 0x110000:
        return chr(number.data)
    result = m.fresh("character", str)
    result.data.know(terms.eq(text.length(result), terms.ONE))
    return Sym(result)


def _numeric(function: Any, symbolic: Any) -> None:
    @models(function)
    def model(m: Machine, value: Value, /) -> Value:
        _expect(m, function, value, *NUMBERS)
        return fold(m, function, value) if _is_known(value) else symbolic(m, value)


def _never(m: Machine, value: Value) -> bool:
    numbers.to_float(m, value)
    return False


def _sqrt(m: Machine, value: Value) -> Value:
    square = numbers.to_float(m, value)
    m.raise_if(square < 0, ValueError, "the number may be negative", "Check it first.")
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
_numeric(math.isnan, _never)
_numeric(math.isinf, _never)
_numeric(math.isfinite, lambda m, value: not _never(m, value))
