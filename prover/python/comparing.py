"""Truth, equality and order. These only build terms, so they can be used under a quantifier."""

import operator
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from decimal import Decimal, InvalidOperation
from enum import Enum
from functools import partial
from types import NoneType
from typing import TypeGuard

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
    leaves,
    subterms,
)
from prover.python import heap, opaque
from prover.python.accessors import (
    as_record,
    class_of,
    fields_of,
    has_tag,
    is_scalar,
    is_untyped,
    number_of,
    options,
    origin_of,
    sign_of,
    site_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.containers import DICTS, SETS, contents, inside
from prover.python.dict_layout import keys_of, read_items
from prover.python.machine import Machine
from prover.python.merging import terms_in
from prover.python.sequences import any_item, every_item, item_at
from prover.python.values import (
    SCALARS,
    UNKNOWN,
    VIEWS,
    Choice,
    Column,
    Marker,
    Record,
    Seq,
    Sym,
    Tag,
    Value,
)

NUMBERS = (bool, int, float)
_PLAIN = (*SCALARS, NoneType, FilePath, DirectoryPath, type)
_LONG_LIST = 200
_IS_POSITIVE = Function("is positive", bool)  # of the handle of an infinite Decimal
_BEFORE = Function("sorts before", bool)
_BEFORE.rule = lambda before, a, b: implies(before, ~eq(a, b) & ~_BEFORE(b, a))


def describe(value: Value) -> str:
    if is_untyped(value):
        return "untyped data"
    kind = value if isinstance(value, Marker) else class_of(value)
    if isinstance(kind, type) and not kind.__module__.startswith("prover."):
        return kind.__name__
    return str(getattr(kind, "name", "this value"))


def by_option(value: Value, test: Callable[[Value], Term]) -> Term:
    if type(value) is not Choice:
        return test(value)
    return any_of(guard & test(option) for guard, option in value.options)


def truth(m: Machine, value: Value) -> Term:
    def of(option: Value) -> Term:
        kind = type_of(option := unmixed(option))
        if is_untyped(option):
            return heap.truth(m, option.term)
        if opaque.is_opaque(option):
            return opaque.truth(option)
        if type(option) is Sym:
            if kind is str:
                return text.length(option.term) > 0
            return option.term if kind is bool else ~eq(option.term, ZERO)
        if type(option) in (*SCALARS, NoneType, tuple):
            return const(bool(option))
        if is_view(option):
            return of(option.fields[0])
        if site_of(option) or kind is tuple:
            return (keys_of(m, option) if kind in DICTS else contents(m, option)).length > 0
        if isinstance(option, Marker) or kind in (range, re.RegexFlag):
            m.refuse(f"testing {describe(option)}")
        return TRUE

    return by_option(m.narrow(value), of)


def equal(m: Machine, left: Value, right: Value, within: bool = False) -> Term:
    """`within` a collection, Python tries identity first, which matters only for NaN."""
    if type(left) in (str, int) and type(right) in (str, int):
        return TRUE if left == right else FALSE

    def of(first: Value, second: Value) -> Term:
        found = _equal(m, unmixed(first), unmixed(second), within, lambda: _open(m, left, right))
        if heap.SIGNALLING in m.hazards and any(map(_may_signal, (first, second))):
            m.may_raise("a Decimal may be a signalling NaN")
        return found

    return by_option(left, lambda first: by_option(right, lambda second: of(first, second)))


def _may_signal(value: Value) -> bool:
    return is_untyped(value) or (has_tag(value, Decimal) and value.fields[2] is not True)


def _open(m: Machine, *values: Value) -> Term:
    """A truth that is left open, and may differ for each item that the values stand for."""
    terms = terms_in(values)
    return m.fresh("open", bool, *(each for each in subterms(terms) if each.op == "variable"))


def same_item(m: Machine, left: Value, right: Value) -> Term:
    return equal(m, left, right, within=True)


def under_key(m: Machine, key: Value) -> Callable[[Value], Term]:
    """A test of whether an entry of a dict has this key."""
    return lambda entry: same_item(m, as_record(entry).fields[0], key)


def _equal(
    m: Machine, left: Value, right: Value, within: bool, unknown: Callable[[], Term]
) -> Term:
    for column, value in ((left, right), (right, left)):
        if type(column) is Column and value is not UNKNOWN:
            return _is_from(column, value, unknown)
    if is_untyped(left) or is_untyped(right):
        thing, value = (left, right) if is_untyped(left) else (right, left)
        return _equal_to_untyped(m, term_of(thing), value, within, unknown)
    if type(left) in _PLAIN and type(right) in _PLAIN:
        return unknown() if within and left != left and right != right else const(left == right)
    family, right_family = _family(m, left), _family(m, right)
    if family is not right_family:
        return FALSE
    if family is str:
        return text.same(term_of(left), term_of(right))
    if family is float:
        return _same_number(left, right, within, unknown)
    if isinstance(left, Enum | type):
        return const(left is right)
    if opaque.is_opaque(left):
        return opaque.equal(left, as_record(right))
    if family in (set, dict):
        lefts, rights = (
            contents(m, side) if family is set else read_items(m, side, partial(under_key, m))
            for side in (left, right)
        )
        return subset(m, lefts, rights) & subset(m, rights, lefts)
    if family in (list, tuple, deque):
        return _same_order(m, contents(m, left), contents(m, right))
    pairs = zip(as_record(left).fields, as_record(right).fields, strict=True)
    return all_of(same_item(m, *pair) for pair in pairs)


def _is_from(column: Column, value: Value, unknown: Callable[[], Term]) -> Term:
    """Unless the program wrote the value out, that it has no origin may mean that it lost one."""
    own = value.fields[0] if opaque.is_opaque(value) else value
    is_written = is_scalar(own) and all(each.op == "const" for each in leaves(term_of(own)))
    origin = origin_of(own)
    if is_written and not column.has_few_values:
        return eq(origin, const(column.number))
    return eq(origin, const(column.number)) | ((origin <= 0) & unknown())


def amount_of(value: Value) -> tuple[Term, Term]:
    """Whether a number of any type is finite, and if so its value."""
    if has_tag(value, Decimal):
        amount, finite, _ = opaque.parts(value)
        return finite, amount
    return (TRUE, number_of(value)) if is_scalar(value) else (FALSE, ZERO)


def _same_number(left: Value, right: Value, within: bool, unknown: Callable[[], Term]) -> Term:
    if type_of(left) is type_of(right) is bool:
        return eq(term_of(left), term_of(right))
    (finite, amount), (its_finite, its_amount) = amount_of(left), amount_of(right)
    if TRUE in (finite, its_finite):
        return finite & its_finite & eq(amount, its_amount)
    if Decimal in (type_of(left), type_of(right)):
        return eq(finite, its_finite) & ite(finite, eq(amount, its_amount), unknown())
    is_nan = eq(sign_of(left), ZERO)
    return eq(sign_of(left), sign_of(right)) & (~is_nan | (unknown() if within else FALSE))


def _equal_to_untyped(
    m: Machine, thing: Term, value: Value, within: bool, unknown: Callable[[], Term]
) -> Term:
    if is_untyped(value):
        return heap.SAME(*heap.states(m), thing, value.term, const(within))
    family = _family(m, value)
    if family is str:
        return heap.is_a(thing, heap.STR) & text.same(heap.TEXT(thing), term_of(value))
    if family is NoneType:
        return heap.is_a(thing, heap.NONE)
    if family is float and is_scalar(value):
        exact = heap.is_a(thing, heap.BOOL, heap.INT, heap.FLOAT)
        rich = heap.is_rich(m, thing) & unknown()
        return (exact & eq(heap.number(thing), number_of(value))) | rich
    if family in (list, dict):
        size = (keys_of(m, value) if family is dict else contents(m, value)).length
        same_kind = heap.is_a(thing, heap.LIST if family is list else heap.DICT)
        same_size = eq(heap.size(m, thing, list if family is list else dict), size)
        return same_kind & same_size & ((size <= 0) | unknown())
    return heap.is_a(thing, heap.OTHER, *heap.NUMBER_KINDS * (family is float)) & unknown()


def _family(m: Machine, value: Value) -> Tag:
    """Values of different families are never equal."""
    kind = type_of(value)
    if isinstance(value, type):
        return type
    is_known = kind in (*_PLAIN, tuple, *opaque.IMMUTABLE) or isinstance(value, Enum)
    if kind is Counter or not (is_known or site_of(value) or fields_of(value)):
        m.refuse(f"comparing {describe(value)}", "Compare plain values, lists, sets or dicts.")
    if kind in (*NUMBERS, Decimal):
        return float
    return set if kind in SETS else dict if kind in DICTS else kind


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
        return text.among(term_of(item), seq.known)
    return any_item(seq, lambda each: same_item(m, each, item))


def subset(m: Machine, seq: Seq, whole: Seq) -> Term:
    return every_item(seq, lambda item: member(m, whole, item))


def hashable(m: Machine, value: Value) -> Value:
    """Raises as `hash` does."""
    value = m.narrow(value)
    _check_hashable(m, value, TRUE)
    return value


def _check_hashable(m: Machine, value: Value, when: Term) -> None:
    for own, option in options(value):
        kind, guard = type_of(option), when & own
        if is_untyped(option):
            unfit = guard & heap.is_a(option.term, heap.LIST, heap.DICT)
            m.expect(~unfit, TypeError, "a list or dict cannot be a key")
            m.may_raise(
                "it may not be fit for a key", TypeError, guard & heap.is_other(m, option.term)
            )
        elif kind is tuple and site_of(option):  # its items are samples, whose guards say nothing
            if not all(_is_hashable(part) for part in inside(m, option)):
                m.may_raise("an item may not be fit for a key", TypeError, guard)
        elif kind is tuple or (fields_of(option) and kind.__hash__ is not None):
            for part in inside(m, option):
                _check_hashable(m, part, guard)
        elif kind in (list, set, *DICTS, slice) or fields_of(option):
            m.may_raise(f"a {describe(option)} cannot be a key", TypeError, guard)
        elif kind is Decimal and heap.SIGNALLING in m.hazards:
            m.may_raise("it may be a signalling NaN", TypeError, guard & ~amount_of(option)[0])
        elif not _is_hashable(option) and kind is not Decimal:
            problem = f"{describe(option)} as a key or in a set is not supported"
            m.forbid(guard, "not-modelled", problem, "Use a string, a number or a tuple of them.")


def may_not_hash(m: Machine, *values: Value) -> None:
    """For where CPython may hash these or may not, so that getting past shows nothing."""
    if not all(map(is_surely_hashable, values)):
        m.may_raise("it may not be fit for a key", TypeError)


def is_surely_hashable(value: Value) -> bool:
    return all(map(is_surely_hashable, value)) if type(value) is tuple else _is_hashable(value)


def _is_hashable(value: Value) -> bool:
    kinds = (*_PLAIN, frozenset, Column, *opaque.IMMUTABLE)
    return all(
        (type_of(option) in kinds and type_of(option) is not Decimal)
        or isinstance(option, Enum | type)
        for _, option in options(value)
    )


def less(m: Machine, left: Value, right: Value, or_equal: bool = False) -> Term:
    """For values that are not choices. Only for two finite numbers does this never raise."""
    compare = operator.le if or_equal else operator.lt
    left, right = unmixed(left), unmixed(right)
    left_type, right_type = type_of(left), type_of(right)
    if left_type in (*NUMBERS, Decimal) and right_type in (*NUMBERS, Decimal):
        return _smaller_number(m, compare, left, right)
    if left_type is right_type is str:
        if type(left) is str and type(right) is str:
            return const(compare(left, right))
        first, second = term_of(left), term_of(right)
        return ~_BEFORE(second, first) if or_equal else _BEFORE(first, second)
    if left_type is right_type and left_type in (date, datetime, timedelta):
        left, right = as_record(left), as_record(right)
        m.raise_if(opaque.is_mixed(left, right), TypeError, "only one time may have a zone")
        holds: Term = compare(opaque.difference(left, right), ZERO)
        return holds
    if left_type in SETS and right_type in SETS:
        lefts, rights = contents(m, left), contents(m, right)
        return subset(m, lefts, rights) & (TRUE if or_equal else ~subset(m, rights, lefts))
    if type(left) is tuple and type(right) is tuple:
        return _earlier_tuple(m, left, right, or_equal)
    if UNKNOWN in (left, right):
        m.refuse(f"ordering {describe(UNKNOWN)}", "Order numbers or strings.")
    m.may_raise(f"{describe(left)} and {describe(right)} may have no order")
    return m.fresh("less", bool)


def _smaller_number(
    m: Machine, compare: Callable[[Term, Term], Term], left: Value, right: Value
) -> Term:
    (finite, amount), (its_finite, its_amount) = amount_of(left), amount_of(right)
    if (both := finite & its_finite) is TRUE:
        return compare(amount, its_amount)
    if Decimal in (type_of(left), type_of(right)):
        m.may_raise("a number may be NaN", InvalidOperation, ~both)
        if its_finite is TRUE and has_tag(left, Decimal):  # what does not raise is an infinity
            infinitely = ~_IS_POSITIVE(term_of(left.fields[0]))
        elif finite is TRUE and has_tag(right, Decimal):
            infinitely = _IS_POSITIVE(term_of(right.fields[0]))
        else:
            infinitely = m.fresh("less", bool)
        return ite(both, compare(amount, its_amount), infinitely)
    signs = [ZERO if is_scalar(side) else sign_of(side) for side in (left, right)]
    is_nan = any_of(eq(sign_of(side), ZERO) for side in (left, right) if not is_scalar(side))
    return ~is_nan & compare(*signs)


def _earlier_tuple(
    m: Machine, left: tuple[Value, ...], right: tuple[Value, ...], or_equal: bool
) -> Term:
    if not left or not right:
        return const(len(left) < len(right) + or_equal)

    def by_first() -> Value:
        pair = [left[0], right[0]]
        return m.each_case(pair, lambda a, b: value_of(less(m, a, b, or_equal)))

    def by_rest() -> Value:
        return value_of(_earlier_tuple(m, left[1:], right[1:], or_equal))

    return term_of(m.branch(same_item(m, left[0], right[0]), by_rest, by_first))


def are_ordered(keys: Iterable[Value]) -> bool:
    """Whether any two such keys can be compared without raising."""
    variants = [unmixed(option) for key in keys for _, option in options(key)]
    if all(type_of(option) is tuple and not site_of(option) for option in variants):
        rows = [
            option if type(option) is tuple else as_record(option).fields for option in variants
        ]
        return all(
            are_ordered([row[index] for row in rows if index < len(row)])
            for index in range(max(map(len, rows), default=0))
        )
    kinds = {type_of(option) for option in variants}
    if Decimal in kinds and kinds <= {*NUMBERS, Decimal}:
        return all(amount_of(option)[0] is TRUE for option in variants)
    return kinds <= set(NUMBERS) or kinds in ({str}, {date}, {timedelta})


def is_view(value: Value) -> TypeGuard[Record]:
    return type(value) is Record and value.tag in VIEWS
