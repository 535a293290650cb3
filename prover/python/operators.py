"""Python's operators, on values of any shape."""

import ast
import operator
import re
import types
import typing
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from enum import Enum
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from prover.logic import text
from prover.logic.terms import (
    FALSE,
    ZERO,
    Term,
    between,
    const,
    eq,
    greatest,
    ite,
    magnitude,
    modulo,
)
from prover.python import (
    datetimes,
    decimals,
    dicts,
    distinctness,
    heap,
    numbers,
    opaque,
    untyped,
    untyped_operators,
)
from prover.python.accessors import (
    as_record,
    class_of,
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
from prover.python.comparing import (
    NUMBERS,
    by_option,
    describe,
    equal,
    hashable,
    less,
    member,
    same_item,
    truth,
)
from prover.python.containers import DICTS, SETS, append, contents, extend, new, new_sequence
from prover.python.dict_layout import keys_of
from prover.python.formatting import join_text, percent, some_text
from prover.python.iteration import check_listable, finds, items_of, iterate, listed, unpack
from prover.python.machine import Machine
from prover.python.native import (
    MOST_BITS,
    MOST_CHARACTERS,
    NotKnown,
    check_size,
    check_types,
    fold,
    native,
)
from prover.python.sequences import tabulated
from prover.python.sets import change_set
from prover.python.values import (
    ITEMS,
    KEYS,
    SCALARS,
    SOME_CLASS,
    Marker,
    Record,
    Seq,
    Stream,
    Sym,
    Value,
)

_NATIVE: dict[type, Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_SET_OPERATORS = (ast.BitOr, ast.BitAnd, ast.Sub, ast.BitXor)


def binary(
    m: Machine, op: type[ast.operator], left: Value, right: Value, in_place: bool = False
) -> Value:
    return m.each_case([left, right], lambda a, b: _binary(m, op, a, b, in_place))


def _binary(m: Machine, op: type[ast.operator], left: Value, right: Value, in_place: bool) -> Value:
    if op is ast.Mod and type_of(unmixed(left)) is str:
        if isinstance(left, Enum):
            m.refuse("`%` on a member of an enum", "Use its `.value`.")
        return percent(m, left, right)
    if re.RegexFlag not in (type(left), type(right)):
        left, right = unmixed(left), unmixed(right)
    if op in _SET_OPERATORS and KEYS in (type_of(left), type_of(right)):
        left, right, in_place = _as_set(m, left), _as_set(m, right), False  # it makes a new set
    left_type, right_type = type_of(left), type_of(right)
    if op is ast.Add and left_type is list and in_place:
        extend_list(m, left, right)
        return left
    if object in (left_type, right_type):
        return untyped_operators.binary(
            m, op, left, right, in_place, lambda a, b: _binary(m, op, a, b, in_place)
        )
    has_opaque = opaque.is_opaque(left) or opaque.is_opaque(right)
    if has_opaque and (found := _on_opaque(m, op, left, right)) is not None:
        return found
    if op in _NATIVE and {type(left), type(right)} <= {*SCALARS, types.NoneType, re.RegexFlag}:
        if not _is_huge(op, left, right):
            return fold(m, _NATIVE[op], left, right)
        left, right = (Sym(const(each)) if type(each) is int else each for each in (left, right))
    if left_type in NUMBERS and right_type in NUMBERS:
        return numbers.calculate(m, op, left, right)
    if op is ast.Add and left_type is right_type is str:
        return join_text([left, right])
    if op is ast.Add and left_type is right_type and left_type in (list, tuple):
        return new_sequence(m, real_type(left), contents(m, left) + contents(m, right))
    if (
        op is ast.Mult
        and bool in (left_type, right_type)
        and {left_type, right_type} & {str, list, tuple}
    ):
        whole, flag = (left, right) if right_type is bool else (right, left)
        once, never = (
            partial(_binary, m, op, whole, n, in_place and whole is left) for n in (1, 0)
        )
        return m.branch(term_of(flag), once, never)
    can_repeat = {left_type, right_type} in ({str, int}, {list, int}, {tuple, int})
    if op is ast.Mult and can_repeat and not (in_place and left_type is list):
        return _repeat(m, *((right, left) if left_type is int else (left, right)))
    if op in _SET_OPERATORS and left_type in SETS and right_type in SETS:
        result = (
            left if in_place and left_type is set else new(m, real_type(left), contents(m, left))
        )
        change_set(m, op, result, contents(m, right))
        return result
    if op is ast.BitOr and left_type is right_type is dict:
        result = left if in_place else new(m, dict, *dicts.slots(m, left))
        update_dict(m, result, right)
        return result
    if op is ast.BitOr and is_annotation(left) and is_annotation(right):
        return as_annotation(m, operator.or_, left, right)
    if op in _NATIVE and not (in_place and left_type in (list, set, dict)):
        check_types(m, _NATIVE[op], left, right)
    m.refuse(f"this operator on {describe(left)} and {describe(right)}", "Check the types first.")


def _as_set(m: Machine, value: Value) -> Value:
    if has_tag(value, KEYS):
        return new(m, set, keys_of(m, value.fields[0]))
    if type_of(value) not in (*SETS, list, tuple):
        m.refuse(f"this operator on dict keys and {describe(value)}", "Make both sets.")
    return (
        m.call(set, [value], {}) if type_of(value) not in SETS else new(m, set, contents(m, value))
    )


def _on_opaque(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    if op is ast.Div and {type_of(left), type_of(right)} <= {PurePosixPath, str}:
        return m.call(PurePosixPath, [left, right], {})
    if op in (ast.Add, ast.Sub, ast.Div) or (
        op is ast.Mult and bytes not in map(type_of, (left, right))
    ):
        with suppress(NotKnown):
            return fold(m, _NATIVE[op], native(m, left), native(m, right))
    return _on_unknown_opaque(m, op, left, right)


def _on_unknown_opaque(m: Machine, op: type[ast.operator], left: Value, right: Value) -> Value:
    """None if the operator is not known to take these types."""
    left_type, right_type = type_of(left), type_of(right)
    if {left_type, right_type} <= {Decimal, int, bool}:
        return decimals.calculate(m, op, left, right)
    if (
        exact := datetimes.calculate(m, op, left, right)
        if {left_type, right_type} & {*datetimes.KINDS}
        else None
    ):
        return exact
    if op is ast.Add and left_type is right_type is bytes:
        return opaque.some(bytes, m.fresh)
    by_number = (
        left_type is timedelta and right_type in NUMBERS and op in (ast.Mult, ast.Div, ast.FloorDiv)
    )
    if by_number or (op is ast.Mult and left_type in NUMBERS and right_type is timedelta):
        m.may_raise("the duration may be too long, or the divisor zero")
        return opaque.some(timedelta, m.fresh)
    if left_type is right_type is timedelta and op in (ast.Div, ast.FloorDiv, ast.Mod):
        m.raise_if(~opaque.truth(as_record(right)), ZeroDivisionError, "division by zero")
        if op is ast.Mod:
            return opaque.some(timedelta, m.fresh)
        lengths = (Sym(opaque.parts(as_record(side))[0]) for side in (left, right))
        return numbers.calculate(m, op, *lengths)
    return None


def _is_huge(op: type[ast.operator], left: Any, right: Any) -> bool:
    """Whether the result would be too large to work out."""
    if op is ast.Mult and {type(left), type(right)} == {str, int}:
        word, count = (left, right) if type(left) is str else (right, left)
        return bool(len(word) * count > MOST_CHARACTERS)
    if not (isinstance(left, int) and type(right) is int):
        return False
    bits = {ast.Pow: (left.bit_length() - 1) * right * (abs(left) > 1), ast.LShift: right}
    return bits.get(op, 0) > MOST_BITS


def _repeat(m: Machine, value: Value, count: Value) -> Value:
    if type(count) is int:
        check_size(
            max(1 if type_of(value) is str else len(contents(m, value).parts), 1) * abs(count)
        )
        if type_of(value) is str:
            return join_text([value] * count)
        return new_sequence(m, real_type(value), Seq(contents(m, value).parts * count))
    times = term_of(count)
    fits = between(-text.LONGEST_BUILT, times, text.LONGEST_BUILT)
    m.may_raise("the count may be huge", OverflowError, ~fits)
    if type_of(value) is not str:
        if len(items := contents(m, value).plain or []) != 1:
            m.refuse("repeating this a number of times that depends on a tool's answer")
        return new(m, real_type(value), tabulated(m.node, times, lambda _: items[0]))
    if type(value) is not str:
        return some_text(m)
    size, result = greatest(times, ZERO) * len(value), m.fresh("repeated", str)
    result.data.alphabet = value.__contains__
    result.data.know(~fits | eq(text.length(result), size))
    return Sym(result)


def extend_list(m: Machine, target: Value, source: Value) -> None:
    def of(option: Value) -> None:
        if type(option) is Stream:  # item by item: it may read the list, or raise part-way
            check_listable(m, option)
            iterate(m, option)(lambda item: append(m, target, item))
        else:
            extend(m, target, items_of(m, option))

    m.cases(source, of)


def update_dict(m: Machine, target: Value, source: Value) -> None:
    def put(pair: Value) -> None:
        key, value = unpack(m, pair, 2)
        dicts.store(m, target, key, value)

    def of(option: Value) -> None:
        kind = option if isinstance(option, type) else class_of(option)
        has_keys = isinstance(kind, type) and (
            hasattr(kind, "keys") or "keys" in m.members.get(kind, ())
        )
        if has_keys and kind not in DICTS:
            m.refuse(f"{describe(option)}, which has `keys`, in place of a dict")
        iterate(m, Record(ITEMS, (option,)) if type_of(option) in DICTS else option)(put)

    m.cases(source, lambda option: m.cases(untyped.opened(m, option, dict), of))


def unary(m: Machine, op: type[ast.unaryop], operand: Value) -> Value:
    def of(option: Value) -> Value:
        if type(option) is re.RegexFlag:
            m.refuse("this operator on a flag", "Combine flags with `|`.")
        kind, sign = type_of(option := unmixed(option)), 1 if op is ast.UAdd else -1
        if type(option) in SCALARS:
            return fold(m, _NATIVE[op], option)
        if kind is object:
            m.may_raise("the data may not be a number")
            return heap.anything(m)
        check_types(m, _NATIVE[op], option)
        if has_tag(option, Decimal) and opaque.known(option) is not None:
            return fold(m, _NATIVE[op], opaque.known(option))
        if kind in (Decimal, timedelta):
            return _binary(m, ast.Mult, option, sign, False)
        if kind not in NUMBERS:
            m.refuse(f"this operator on {describe(option)}", "Check the type first.")
        if not is_scalar(option):
            return not_finite(sign_of(option) * sign)
        return value_of(number_of(option) * sign - int(op is ast.Invert))

    if op is ast.Not:
        return value_of(~truth(m, operand))
    return m.cases(operand, lambda option: m.cases(untyped.as_number(m, option), of))


def compare(m: Machine, op: type[ast.cmpop], left: Value, right: Value) -> Term:
    left, right = m.narrow(left), m.narrow(right)
    if op in (ast.NotEq, ast.NotIn, ast.IsNot):
        positive = {ast.NotEq: ast.Eq, ast.NotIn: ast.In, ast.IsNot: ast.Is}[op]
        return ~compare(m, positive, left, right)
    if op is ast.Eq:
        return equal(m, left, right)
    if op is ast.Is:
        return by_option(left, lambda first: by_option(right, lambda second: _is(m, first, second)))
    if op is ast.In:
        return term_of(m.cases(right, lambda whole: _contains(m, whole, left)))
    sides = [left, right] if op in (ast.Lt, ast.LtE) else [right, left]

    def roughly(first: Value, second: Value) -> Value:
        return value_of(less(m, first, second, or_equal=op in (ast.LtE, ast.GtE)))

    def ordered(first: Value, second: Value) -> Value:
        first, second = unmixed(first), unmixed(second)
        if is_untyped(first) or is_untyped(second):
            return untyped_operators.ordered(m, first, second, ordered, roughly)
        if type_of(first) is not type_of(second) or first is None:
            check_types(m, operator.lt, first, second)
        return roughly(first, second)

    return term_of(m.each_case(sides, ordered))


def _is(m: Machine, left: Value, right: Value) -> Term:
    if any(isinstance(side, Marker) and side is not SOME_CLASS for side in (left, right)):
        m.refuse(f"`is` on {describe(left)} and {describe(right)}", "Use `==`.")
    for first, second in ((left, right), (right, left)):
        if is_untyped(first) and second is None:
            return heap.is_a(first.term, heap.NONE)
        if is_untyped(first) and type_of(second) is bool:
            return heap.is_a(first.term, heap.BOOL) & eq(heap.WHOLE(first.term), number_of(second))
        if first is SOME_CLASS and second in (types.NoneType, *SCALARS, list, dict):
            return FALSE
    if type_of(left) is type_of(right) is bool:
        return eq(term_of(left), term_of(right))
    is_open = any(is_untyped(side) or side is SOME_CLASS for side in (left, right))
    is_unique = any(
        s is None or type_of(s) is bool or isinstance(s, Enum | type) for s in (left, right)
    )
    return const(left is right) if is_unique and not is_open else m.fresh("identical", bool)


def _contains(m: Machine, whole: Value, item: Value) -> Value:
    kind = type_of(whole := unmixed(whole))
    if kind is object:

        def of(option: Value) -> Value:
            if not is_untyped(option):
                return _contains(m, option, item)
            m.may_raise("the data may not be a collection")
            return Sym(m.fresh("within", bool))

        return m.cases(untyped.expected(m, whole, dict, list, str, or_rich=True), of)
    if kind is Stream:
        return finds(m, whole, lambda each: same_item(m, each, item))
    if kind in (*DICTS, KEYS):
        return value_of(dicts.has_key(m, whole.fields[0] if has_tag(whole, KEYS) else whole, item))
    if kind is str:

        def within(part: Value) -> Value:
            if type_of(part := untyped.expected(m, unmixed(part), str)) is not str:
                check_types(m, operator.contains, whole, part)
                m.refuse(f"looking for {describe(part)} in a string", "Check the type first.")
            return value_of(text.matches("has", term_of(whole), term_of(part)))

        return m.cases(item, within)
    if has_tag(whole, range) and type_of(item) is int:
        start, stop, step = map(number_of, whole.fields)
        at = number_of(item)  # and the step may differ by branch, even in its sign
        inside = ite(step > 0, between(start, at, stop), between(-start, -at, -stop))
        return value_of(inside & eq(modulo(at - start, magnitude(step)), ZERO))
    if (seq := listed(m, whole)) is None or kind is ITEMS or isinstance(whole, type):
        check_types(m, iter, whole)
        m.refuse(f"`in` on {describe(whole)}", "Make it a list first.")
    if kind in SETS:
        return value_of(distinctness.noting_test(m, whole, member(m, seq, hashable(m, item))))
    return value_of(member(m, seq, item))


def is_annotation(value: Value) -> bool:
    if type(value) is tuple:
        return all(map(is_annotation, value))
    return (
        value is None
        or value is ...
        or isinstance(value, type | types.GenericAlias | types.UnionType)
        or type(value).__module__ == typing.__name__
    )


def as_annotation(m: Machine, build: Any, *parts: object) -> Value:
    made: Value = built(m, build, *parts)
    return made


def built(m: Machine, build: Any, *parts: object) -> Any:
    """The real class or annotation that `build` makes. Raises as it does."""
    made: list[Any] = []
    fold(m, lambda: made.append(build(*parts)))
    return made[0]
