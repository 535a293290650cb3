"""Builtins that sum up, search or order a collection."""

import ast
import functools
from collections.abc import Callable
from fractions import Fraction

from prover.logic import terms
from prover.logic.terms import Term, between, const, implies
from prover.python.comparing import NUMBERS, check_sortable, describe, over, truth
from prover.python.containers import SETS, new
from prover.python.iteration import (
    collect,
    items_of,
    iterate,
    listed,
    shuffled,
)
from prover.python.iteration import over as walk_over
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.native import NotKnown, fold, native
from prover.python.operators import compare
from prover.python.sequences import (
    any_item,
    every_item,
    is_hollow,
    item_at,
    mapped,
)
from prover.python.subscripts import whole_number
from prover.python.values import (
    UNBOUND,
    Item,
    Seq,
    Sym,
    Value,
    choose,
    is_scalar,
    number_of,
    options,
    samples,
    seq_of,
    term_of,
    type_of,
    value_of,
)


def _search(m: Machine, source: Value, sought: bool) -> Value:
    def found() -> bool:
        def turn(item: Value) -> None:
            m.when(terms.eq(truth(m, item), const(sought)), lambda: m.leave(found, sought))

        iterate(m, source, ordered=False)(turn)
        return not sought

    return m.catch(found, found)


@models(any)
def _any(m: Machine, source: Value, /) -> Value:
    return _search(m, source, sought=True)


@models(all)
def _all(m: Machine, source: Value, /) -> Value:
    return _search(m, source, sought=False)


@models(sum)
def _sum(m: Machine, source: Value, /, start: Value = 0) -> Value:
    if type_of(start) not in (int, float):
        m.refuse(f"`sum` starting from {describe(start)}", "Sum numbers.")
    seq = seq_of([start]) + items_of(m, source, ordered=type_of(source) not in SETS)
    kinds = {type_of(one) for item in samples(seq) for _, one in options(item)}
    if float not in kinds:
        return _added(m, seq, lambda item: value_of(whole_number(m, item)))
    if seq.plain and set(map(type, seq.plain)) <= set(NUMBERS) and type_of(source) not in SETS:
        return fold(m, sum, seq.plain[1:], start)

    def exactly(item: Value) -> Term:
        def of(one: Value) -> Sym:
            if type_of(one) not in NUMBERS or not is_scalar(one):
                m.refuse(f"`sum` of {describe(one)}", "Sum finite numbers.")
            return Sym(terms.real(number_of(one)))

        return term_of(m.cases(item, of))

    # Versions of CPython round a sum differently, so it is anything within the error of all.
    total = term_of(_added(m, seq, lambda item: Sym(exactly(item))))
    size = term_of(_added(m, seq, lambda item: Sym(terms.magnitude(exactly(item)))))
    m.forbid(
        size > 2**1000, "may-overflow", "this sum could overflow", "Check each number's range."
    )
    result = m.fresh("sum", float)
    result.data.know(terms.magnitude(result - total) <= terms.magnitude(size) * Fraction(1, 2**12))
    has_float = any_item(seq, lambda item: over(item, lambda one: const(type_of(one) is float)))
    return choose(has_float, Sym(result), value_of(terms.floor(total)))


def _added(m: Machine, seq: Seq, amount: Callable[[Value], Value]) -> Value:
    total = m.cell(amount(0))

    def add(item: Value) -> None:
        more = term_of(amount(item))
        m.store[total] = value_of(term_of(m.read(total)) + more)

    walk_over(m, seq, add)
    return m.store.pop(total)


def _keyed(m: Machine, source: Value, key: Value, lazily: bool) -> Seq:
    """Each item with its key. `sorted` takes all items before it asks for a key."""

    def pair(item: Value) -> Value:
        # `key=table.get` has the shape of None too, though perhaps on no real path.
        return m.cases(m.call(key, [item], {}), not_none), item

    def not_none(value: Value) -> Value:
        if value is None:
            m.refuse("ordering by None", "Give a `key=` that always returns a number or a string.")
        return value

    if key is None:
        alike = {type_of(one) for one in samples(listed(m, source) or Seq())} in ({str}, {int})
        pairs = mapped(items_of(m, source, ordered=not alike), lambda item: (item, item))
    else:
        walk = iterate(m, source if lazily else new(m, list, items_of(m, source)))
        pairs = collect(m, lambda body: walk(lambda item: body(pair(item))))
    if is_hollow(pairs):
        return Seq()
    if pairs.length.high > 1:
        check_sortable(m, [each for each, _ in samples(pairs)])
    return pairs


@models(sorted)
def sort(m: Machine, source: Value, /, *, key: Value = None, reverse: Value = False) -> Value:
    descending = whole_number(m, reverse)
    huge = ~between(-(2**31), descending, 2**31)
    m.forbid(huge, "may-raise", "`reverse` may be huge", "Pass True or False.")
    pairs = _keyed(m, source, key, lazily=False)
    try:
        if descending.op != "const" or not all(isinstance(part, Item) for part in pairs.parts):
            raise NotKnown
        keys = [native(m, each) for each, _ in samples(pairs)]
        order = sorted(range(len(keys)), key=keys.__getitem__, reverse=bool(descending.data))
        pairs = Seq(tuple(pairs.parts[place] for place in order))
    except NotKnown:
        pairs = shuffled(m, pairs)
    return new(m, list, mapped(pairs, lambda pair: pair[1]))


def _extreme(
    m: Machine, beats: type[ast.cmpop], values: tuple[Value, ...], key: Value, default: Value
) -> Value:
    if not values or (len(values) > 1 and default is not UNBOUND):
        m.refuse("`min` or `max` with these arguments")
    if len(values) > 1 and key is None:
        return functools.reduce(lambda best, item: _better(m, beats, best, item), values)
    pairs = _keyed(m, values if len(values) > 1 else values[0], key, lazily=True)

    def best() -> Value:
        if pairs.plain:
            winner = pairs.plain[0]
            for pair in pairs.plain[1:]:
                winner = choose(compare(m, beats, pair[0], winner[0]), pair, winner)
            return winner[1]
        index = m.fresh("best", int)
        winner = item_at(pairs, index)
        index.data.know(implies(pairs.length > 0, between(0, index, pairs.length)))
        if all(is_scalar(each) and type_of(each) in NUMBERS for each, _ in samples(pairs)):
            unbeaten = every_item(pairs, lambda pair: ~compare(m, beats, pair[0], winner[0]))
            index.data.know(implies(m.path.term, unbeaten))
        return winner[1]

    def empty() -> Value:
        if default is UNBOUND:
            m.throw(
                ValueError, "there may be no items", "Check that there are, or give a `default`."
            )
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
