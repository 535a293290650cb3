"""Truth, equality and order. These only build terms, so they can be used under a quantifier."""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from types import NoneType

from clauz3.paths import DirectoryPath, FilePath
from prover.logic import text
from prover.logic.binders import forall
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    any_of,
    between,
    const,
    eq,
    implies,
    ite,
)
from prover.python import dicts
from prover.python.containers import DICTS, SETS, contents
from prover.python.machine import Machine
from prover.python.sequences import any_item, every_item, item_at
from prover.python.values import (
    SCALARS,
    UNKNOWN,
    VIEWS,
    Choice,
    Marker,
    Record,
    Seq,
    Sym,
    Value,
    fields_of,
    is_scalar,
    number_of,
    options,
    origin_of,
    samples,
    site_of,
    term_of,
    type_of,
)

NUMBERS = (bool, int, float)
_PLAIN = (*SCALARS, NoneType, FilePath, DirectoryPath, type)
_LONG_LIST = 200
_BEFORE = Function("sorts before", bool)
_BEFORE.rule = lambda before, one, other: implies(before, ~eq(one, other) & ~_BEFORE(other, one))


@dataclass(frozen=True)
class Column:
    """In a contract: equal to just those values that were read from this column."""

    number: int


def describe(value: Value) -> str:
    kind = value if isinstance(value, Marker) else type_of(value)
    return str(getattr(kind, "name", None) or getattr(kind, "__name__", "this value"))


def over(value: Value, test: Callable[[Value], Term]) -> Term:
    if type(value) is not Choice:
        return test(value)
    return any_of(guard & test(option) for guard, option in value.options)


def truth(m: Machine, value: Value) -> Term:
    def of(one: Value) -> Term:
        kind = type_of(one)
        if type(one) is Sym:
            if kind is str:
                return text.length(one.term) > 0
            return one.term if kind is bool else ~eq(one.term, ZERO)
        if type(one) in (*SCALARS, NoneType, tuple):
            return const(bool(one))
        if kind in VIEWS:
            return of(one.fields[0])
        if site_of(one):
            return (dicts.keys(m, one) if kind in DICTS else contents(m, one)).length > 0
        if isinstance(one, Marker) or kind in (range, re.RegexFlag):
            m.refuse(f"testing {describe(one)}")
        return TRUE

    return over(m.narrow(value), of)


def equal(m: Machine, left: Value, right: Value, within: bool = False) -> Term:
    """`within` a collection, Python tries identity first, which matters only for NaN."""
    if type(left) in (str, int) and type(right) in (str, int):
        return TRUE if left == right else FALSE
    return over(left, lambda one: over(right, lambda other: _equal(m, one, other, within)))


def same_item(m: Machine, left: Value, right: Value) -> Term:
    return equal(m, left, right, within=True)


def _equal(m: Machine, left: Value, right: Value, within: bool) -> Term:
    for column, other in ((left, right), (right, left)):
        if type(column) is Column and other is not UNKNOWN:
            return eq(origin_of(other), const(column.number))
    if type(left) in _PLAIN and type(right) in _PLAIN:
        if within and left != left and right != right:
            m.refuse("NaN in a collection")
        return const(left == right)
    one, other = _family(m, left), _family(m, right)
    if one is not other:
        return FALSE
    if one is str:
        return text.same(term_of(left), term_of(right))
    if one is float:
        if not (is_scalar(left) and is_scalar(right)):
            return FALSE  # infinity or NaN, against a finite number
        if type_of(left) is type_of(right) is bool:
            return eq(term_of(left), term_of(right))
        return eq(number_of(left), number_of(right))
    if one is set:
        ones, others = contents(m, left), contents(m, right)
        return subset(m, ones, others) & subset(m, others, ones)
    if one is dict:
        ones, others = dicts.items(m, left), dicts.items(m, right)
        return subset(m, ones, others) & subset(m, others, ones)
    if one in (list, tuple):
        return _same_order(m, contents(m, left), contents(m, right))
    return all_of(same_item(m, *pair) for pair in zip(left.fields, right.fields, strict=True))


def _family(m: Machine, value: Value) -> type:
    """Values of different families are never equal."""
    kind: type = type_of(value)
    if kind is Counter or not (
        kind in _PLAIN or kind is tuple or site_of(value) or fields_of(value)
    ):
        m.refuse(f"comparing {describe(value)}", "Compare plain values, lists, sets or dicts.")
    return float if kind in NUMBERS else set if kind in SETS else dict if kind in DICTS else kind


def _same_order(m: Machine, left: Seq, right: Seq) -> Term:
    def agree(index: Term) -> Term:
        return same_item(m, item_at(left, index), item_at(right, index))

    if (lengths := eq(left.length, right.length)) is FALSE or not (left.parts and right.parts):
        return lengths
    for side in (left, right):
        if side.plain is not None:
            return lengths & all_of(agree(const(index)) for index in range(len(side.plain)))
    return lengths & forall(None, lambda i: implies(between(0, i, left.length), agree(i)))


def member(m: Machine, seq: Seq, item: Value) -> Term:
    if type(item) in (str, int) and seq.known is not None:
        return const(item in seq.known)
    is_text = type(item) is Sym and item.term.sort is str
    if m.in_layer and is_text and seq.known and len(seq.known) > _LONG_LIST:
        return text.among(item.term, seq.known)
    return any_item(seq, lambda each: same_item(m, each, item))


def subset(m: Machine, seq: Seq, whole: Seq) -> Term:
    return every_item(seq, lambda item: member(m, whole, item))


def hashable(m: Machine, value: Value) -> Value:
    value = m.narrow(value)
    for guard, one in options(value):
        kind = type_of(one)
        if kind is tuple or (fields_of(one) and kind.__hash__):
            for part in samples(contents(m, one)) if kind is tuple else one.fields:
                hashable(m, part)
        elif kind not in (*_PLAIN, frozenset, Column):
            problem = f"{describe(one)} as a key or in a set is not supported"
            m.forbid(guard, "not-modelled", problem, "Use a string, a number or a tuple of them.")
    return value


def less(m: Machine, left: Value, right: Value, or_equal: bool = False) -> Term:
    """For values that are not choices. Anything that Python cannot order is refused."""
    compare = operator.le if or_equal else operator.lt
    one, other = type_of(left), type_of(right)
    if one in NUMBERS and other in NUMBERS:
        if is_scalar(left) and is_scalar(right):
            result: Term = compare(number_of(left), number_of(right))
            return result
        return const(compare(*(0 if is_scalar(side) else side for side in (left, right))))
    if one is other is str:
        if Sym not in (type(left), type(right)):
            return const(compare(left, right))
        first, second = term_of(left), term_of(right)
        return ~_BEFORE(second, first) if or_equal else _BEFORE(first, second)
    if one in SETS and other in SETS:
        ones, others = contents(m, left), contents(m, right)
        return subset(m, ones, others) & (TRUE if or_equal else ~subset(m, others, ones))
    if type(left) is type(right) is tuple:
        result = const(compare(len(left), len(right)))
        for a, b in reversed(list(zip(left, right, strict=False))):
            result = ite(same_item(m, a, b), result, _less_in_any_case(m, a, b))
        return result
    m.refuse(f"ordering {describe(left)} against {describe(right)}", "Order numbers or strings.")


def _less_in_any_case(m: Machine, left: Value, right: Value) -> Term:
    return over(left, lambda one: over(right, lambda other: less(m, one, other)))


def check_sortable(m: Machine, keys: list[Value]) -> None:
    """Refuses unless any two such keys are in a total order."""
    shapes = [one for key in keys for _, one in options(key)]
    if all(type(one) is tuple for one in shapes):
        for index in range(max(map(len, shapes), default=0)):
            check_sortable(m, [one[index] for one in shapes if index < len(one)])
        return
    kinds = {type_of(one) for one in shapes}
    has_nan = any(type(one) is float and math.isnan(one) for one in shapes)
    if has_nan or not (kinds <= set(NUMBERS) or kinds == {str}):
        m.refuse(
            f"ordering by {' and '.join(sorted({describe(one) for one in shapes}))}",
            "Give a `key=` that returns numbers, strings, or tuples of them.",
        )


def is_view(value: Value) -> bool:
    return type(value) is Record and value.tag in VIEWS
