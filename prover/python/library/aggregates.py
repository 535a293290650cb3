"""Builtins that sum up, search or order a collection."""

import ast
import functools
import operator
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from prover.logic import terms
from prover.logic.terms import Term, between, const, implies
from prover.python import heap, numbers, untyped
from prover.python.accessors import (
    first_of,
    is_scalar,
    number_of,
    options,
    samples,
    second_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.comparing import NUMBERS, are_ordered, by_option, describe, truth
from prover.python.containers import SETS, new
from prover.python.iteration import collect, finds, items_of, iterate, listed, shuffled, walk_over
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.merging import choice, choose
from prover.python.native import NotKnown, check_types, fold, native
from prover.python.operators import binary, compare
from prover.python.sequences import any_item, every_item, is_surely_empty, item_at, mapped
from prover.python.subscripts import whole_number
from prover.python.values import ITEMS, UNBOUND, Body, Item, Seq, Stream, Sym, Value, seq_of

_HUGE = 2**1000


@models(any)
def _any(m: Machine, source: Value, /) -> Value:
    return finds(m, source, lambda item: truth(m, item))


@models(all)
def _all(m: Machine, source: Value, /) -> Value:
    return value_of(~term_of(finds(m, source, lambda item: ~truth(m, item))))


@models(sum)
def _sum(m: Machine, source: Value, /, start: Value = 0) -> Value:
    if type_of(start) not in (int, float):
        if type_of(unmixed(start)) in (str, bytes, object, bool):
            m.refuse(f"`sum` starting from {describe(start)}", "Start from a number.")
        return _one_by_one(m, start, iterate(m, source))
    seq, was_untyped = _addends(m, source, start)
    variants = [option for item in samples(seq) for _, option in options(item)]
    kinds = set(map(type_of, variants))
    if object in kinds:
        return heap.anything(m)
    if Decimal in kinds:
        return _one_by_one(m, 0, lambda add: walk_over(m, seq, add))
    if float not in kinds:
        return _added(m, seq, lambda item: value_of(whole_number(m, item)))
    if seq.plain and set(map(type, seq.plain)) <= set(NUMBERS) and type_of(source) not in SETS:
        return fold(m, sum, seq.plain[1:], start)
    has_float = any_item(
        seq, lambda item: by_option(item, lambda option: const(type_of(option) is float))
    )
    if not was_untyped:
        return _sum_of_floats(m, seq, has_float)

    def if_whole(option: Value) -> Value:
        return 0 if type_of(option) is float else value_of(number_of(option))

    wholes = _added(m, seq, lambda item: m.cases(item, if_whole))
    return choose(has_float, numbers.any_float(m), wholes)


def _addends(m: Machine, source: Value, start: Value) -> tuple[Seq, bool]:
    """All that is added, and whether any was untyped. A generator stops at what cannot be."""
    met = {type_of(start)} - {int}

    def number(option: Value) -> Value:
        met.add(kind := type_of(option := unmixed(option)))
        if kind not in (*NUMBERS, Decimal, object):
            check_types(m, operator.add, 1, option)
            m.refuse(f"`sum` of {describe(option)}", "Sum numbers, or give a `start` of that type.")
        option = untyped.as_number(m, option)
        # An int can be too large to add to a float, and a handler could see where that happened.
        may_overflow = m.floats_may_overflow or (m.handlers and type(source) is Stream)
        if met & {Decimal, object} or ({float, int} <= met and may_overflow):
            # Outside `try`, it does not matter where a sum of Decimals stops.
            where = const(m.handlers > 0 or met - {Decimal, int, bool} != set())
            m.may_raise("these numbers may be too large, or of types that do not mix", when=where)
        return option

    def walk(body: Body) -> None:
        iterate(m, source, type_of(source) not in SETS)(lambda item: body(m.cases(item, number)))

    known = None if type(source) is Stream else listed(m, source)
    kinds = (type_of(option) for item in samples(known or Seq()) for _, option in options(item))
    if known and not met and all(kind in (int, bool) for kind in kinds):
        return seq_of([start]) + items_of(m, source, ordered=False), False
    return seq_of([start]) + collect(m, walk), object in met


def _one_by_one(m: Machine, start: Value, walk: Callable[[Body], object]) -> Value:
    total = m.cell(start)

    def add(item: Value) -> None:
        value = binary(m, ast.Add, m.read(total), item)
        m.store[total] = value

    walk(add)
    return m.store.pop(total)


def _sum_of_floats(m: Machine, seq: Seq, has_float: Term) -> Value:
    def exactly(item: Value) -> Term:
        def of(option: Value) -> Sym:
            # What is not finite counts as too large.
            return Sym(terms.real(number_of(option) if is_scalar(option) else const(2 * _HUGE)))

        return term_of(m.cases(item, of))

    # Versions of CPython round a sum differently, so it is anything within the error of all.
    total = term_of(_added(m, seq, lambda item: Sym(exactly(item))))
    size = term_of(_added(m, seq, lambda item: Sym(terms.magnitude(exactly(item)))))
    result = m.fresh("sum", float)
    result.data.know(terms.magnitude(result - total) <= terms.magnitude(size) * Fraction(1, 2**12))
    value: Value = Sym(result)
    has_whole = const(
        any(
            type_of(option) is int and option != 0
            for each in samples(seq)
            for _, option in options(each)
        )
    )
    if m.floats_may_overflow:
        m.may_raise(
            "an int may be too large for a float", OverflowError, (size > _HUGE) & has_whole
        )
        value = choose(size > _HUGE, numbers.any_float(m), value)
    else:
        m.forbid(
            size > _HUGE, "may-overflow", "this sum could overflow", "Check each number's range."
        )
    return choose(has_float, value, value_of(terms.floor(total)))


def _added(m: Machine, seq: Seq, amount: Callable[[Value], Value]) -> Value:
    total = m.cell(amount(0))

    def add(item: Value) -> None:
        more = term_of(amount(item))
        m.store[total] = value_of(term_of(m.read(total)) + more)

    walk_over(m, seq, add)
    return m.store.pop(total)


def _keyed(m: Machine, source: Value, key: Value, lazily: bool) -> Seq:
    """Each item with its key. `sorted` takes all items before it asks for a key."""

    seen: list[Value] = []

    def pair(item: Value) -> Value:
        own = item if key is None else m.narrow(m.call(key, [item], {}))
        # `key=table.get` has the shape of None too, though perhaps on no real path.
        if others := [each for each in options(own) if each[1] is not None and key is not None]:
            is_none = by_option(own, lambda option: const(option is None))
            m.may_raise("None cannot be ordered", TypeError, is_none)
            own = choice(others)
        if lazily and m.handlers:  # what a generator has done by then could be seen
            seen.append(own)
            m.may_raise("the items may have no order", when=const(not are_ordered(seen)))
        return own, item

    if key is None and type(source) is not Stream:
        alike = {type_of(option) for option in samples(listed(m, source) or Seq())} in (
            {str},
            {int},
        )
        pairs = mapped(items_of(m, source, ordered=not alike), lambda item: (item, item))
    else:
        walk = iterate(m, source if lazily else new(m, list, items_of(m, source)))
        pairs = collect(m, lambda body: walk(lambda item: body(pair(item))))
    if is_surely_empty(pairs):
        return Seq()
    keys = list(map(first_of, samples(pairs)))
    if key is None and type_of(source) is ITEMS:  # no two have the same key, so that decides
        firsts = [first_of(option) for each in keys for _, option in options(each)]
        keys = firsts if {type_of(each) for each in firsts} in ({str}, {int}) else keys
    if not are_ordered(keys):
        m.may_raise("the items may have no order", when=const(pairs.length.high > 1))
    return pairs


@models(sorted)
def sort(m: Machine, source: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    if type_of(reverse) not in (int, bool):  # which only Python 3.11 refuses
        m.may_raise("`reverse` may not be True or False", TypeError)
        reverse = value_of(truth(m, reverse))
    descending = whole_number(m, reverse)
    huge = ~between(-(2**31), descending, 2**31)
    m.stop_if(huge, "`reverse` may be huge", "Pass True or False.")
    pairs = _keyed(m, source, key, lazily=False)
    try:
        if descending.op != "const" or not all(isinstance(part, Item) for part in pairs.parts):
            raise NotKnown
        keys = [native(m, first_of(pair)) for pair in samples(pairs)]
        # With NaN, the order depends on which of the items are there.
        if not are_ordered(map(first_of, samples(pairs))) or any(map(_has_nan, keys)):
            raise NotKnown
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=bool(descending.data))
        pairs = Seq(tuple(pairs.parts[place] for place in order))
    except NotKnown:
        pairs = shuffled(m, pairs)
    keys_in_order = mapped(pairs, first_of)
    return new(m, list, replace(mapped(pairs, second_of), sort_keys=keys_in_order))


def _has_nan(key: object) -> bool:
    return any(map(_has_nan, key)) if type(key) is tuple else key != key


def _extreme(
    m: Machine, beats: type[ast.cmpop], values: tuple[Value, ...], key: Value, default: Value
) -> Value:
    if not values or (len(values) > 1 and default is not UNBOUND):
        m.refuse("`min` or `max` with these arguments")
    if len(values) > 1 and key is None:
        return functools.reduce(lambda best, item: _better(m, beats, best, item), values)
    pairs = _keyed(m, values if len(values) > 1 else values[0], key, lazily=True)

    def best() -> Value:
        if pairs.plain and are_ordered(map(first_of, pairs.plain)):
            winner = pairs.plain[0]
            for pair in pairs.plain[1:]:
                winner = choose(compare(m, beats, first_of(pair), first_of(winner)), pair, winner)
            return second_of(winner)
        index = m.fresh("best", int)
        winner = item_at(pairs, index)
        index.data.know(implies(pairs.length > 0, between(0, index, pairs.length)))
        if all(
            is_scalar(each) and type_of(each) in NUMBERS for each in map(first_of, samples(pairs))
        ):
            unbeaten = every_item(
                pairs, lambda pair: ~compare(m, beats, first_of(pair), first_of(winner))
            )
            index.data.know(implies(m.path.term, unbeaten))
        return second_of(winner)

    def empty() -> Value:
        if default is UNBOUND:
            m.throw(ValueError, "there may be no items")
        return default

    return m.branch(pairs.length > 0, best, empty)


def _better(m: Machine, beats: type[ast.cmpop], best: Value, item: Value) -> Value:
    winner = choose(compare(m, beats, item, best), item, best)
    if type(winner) is Sym and type_of(best) is type_of(item) is int:
        # The same number, in a form whose bounds are plain to see.
        pick = terms.least if beats is ast.Lt else terms.greatest
        return value_of(pick(term_of(best), term_of(item)), winner.origin)
    return winner


@models(min)
def _min(m: Machine, /, *values: Value, key: Value = None, default: Value = UNBOUND) -> Value:
    return _extreme(m, ast.Lt, values, key, default)


@models(max)
def _max(m: Machine, /, *values: Value, key: Value = None, default: Value = UNBOUND) -> Value:
    return _extreme(m, ast.Gt, values, key, default)
