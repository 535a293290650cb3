"""Operators with untyped data on at least one side."""

import ast
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from pathlib import PurePosixPath

from prover.python import heap, untyped
from prover.python.accessors import is_untyped, type_of
from prover.python.comparing import NUMBERS
from prover.python.containers import release
from prover.python.machine import Machine
from prover.python.values import Tag, Value

Operation = Callable[[Value, Value], Value]
_NUMBERS = (int, float)
# The types that untyped data is tried as, beside a value of each type.
_PARTNERS: dict[Tag, tuple[type, ...]] = {
    **dict.fromkeys((*NUMBERS, Decimal, timedelta), _NUMBERS),
    str: (str,),
    list: (list,),
    dict: (dict,),
    PurePosixPath: (str,),
    object: (*_NUMBERS, str),
}


def binary(
    m: Machine, op: type[ast.operator], left: Value, right: Value, in_place: bool, typed: Operation
) -> Value:
    """`typed` is the same operator, for once a type has been chosen."""
    data, partner = (left, right) if is_untyped(left) else (right, left)
    m.uses.append((ast.operator, [data, partner]))
    changes = in_place and is_untyped(left) and type_of(right) not in NUMBERS

    def of(option: Value) -> Value:
        if not is_untyped(option):
            return typed(option, right) if data is left else typed(left, option)
        release(m, partner)
        m.may_raise("the data may not suit this operator")
        if in_place and op is ast.BitOr:  # a dict takes any pairs
            heap.forget(m, dict)
            m.hazards.add(heap.ODD_KEYS)
        elif changes or (in_place and op is ast.Mult):
            heap.forget(m, list)
        return heap.anything(m)

    kinds = _PARTNERS.get(type_of(partner), ())
    if op in (ast.BitAnd, ast.BitOr, ast.BitXor) and type_of(partner) in (bool, object):
        kinds = ()  # a bool is tried as an int, but two bools would give a bool
    if op in (ast.Mult, ast.Mod, ast.BitOr) or changes or is_untyped(partner) or not kinds:
        return m.cases(untyped.opened(m, data, *kinds), of)
    return m.cases(untyped.expected(m, data, *kinds, or_rich=True), of)


def ordered(m: Machine, left: Value, right: Value, typed: Operation, otherwise: Operation) -> Value:
    """`<` or `<=`, with untyped data on at least one side."""
    data, partner = (left, right) if is_untyped(left) else (right, left)
    m.uses.append((ast.operator, [data, partner]))

    def of(option: Value) -> Value:
        if is_untyped(option):
            return otherwise(left, right)
        return typed(option, right) if data is left else typed(left, option)

    if type_of(partner) in (*NUMBERS, Decimal, str):
        return m.cases(untyped.expected(m, data, *_PARTNERS[type_of(partner)], or_rich=True), of)
    return m.cases(untyped.opened(m, data, *_PARTNERS[object] * is_untyped(partner)), of)
