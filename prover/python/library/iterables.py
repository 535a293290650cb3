"""Builtins that build a collection or a stream."""

import ast
import functools
import io
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable

from prover.logic import terms
from prover.logic.terms import ZERO, Term, between
from prover.python import dicts, heap, untyped
from prover.python.accessors import (
    as_tuple,
    first_of,
    is_scalar,
    is_untyped,
    number_of,
    second_of,
    term_of,
    type_of,
    value_of,
)
from prover.python.comparing import describe, truth
from prover.python.containers import DICTS, SETS, contents, new, new_sequence
from prover.python.iteration import items_of, iterate, listed, shuffled, stream, then, walk_over
from prover.python.library import prelude
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.merging import choose, identical
from prover.python.mutation import unchanged_check
from prover.python.operators import binary, update_dict
from prover.python.sequences import item_at, space_within, tabulated, window
from prover.python.sets import fill_set
from prover.python.subscripts import get_item, whole_number
from prover.python.values import (
    ITEMS,
    UNBOUND,
    Body,
    Closure,
    Record,
    Seq,
    Stream,
    Sym,
    Value,
    Walk,
)


@models(list)
def _list(m: Machine, source: Value = (), /) -> Value:
    return new(m, list, items_of(m, source))


@models(tuple)
def _tuple(m: Machine, source: Value = (), /) -> Value:
    return new_sequence(m, tuple, items_of(m, source))


@models(set)
def make_set(m: Machine, source: Value = (), /) -> Value:
    if type_of(source) in (*SETS, *DICTS):
        return new(m, set, items_of(m, source, ordered=False))
    return fill_set(m, new(m, set), iterate(m, source))


@models(frozenset)
def _frozenset(m: Machine, source: Value = (), /) -> Value:
    return new(m, frozenset, contents(m, make_set(m, source)))


@models(dict)
def _dict(m: Machine, source: Value = (), /, **named: Value) -> Value:
    def of(option: Value) -> Value:
        if type_of(option) in DICTS:
            return new(m, dict, *dicts.slots(m, option))
        update_dict(m, made := new(m, dict), option)
        return made

    made = m.cases(untyped.opened(m, source, dict), of)
    m.cases(made, lambda option: update_dict(m, option, tuple(named.items())))
    return made


@models(defaultdict)
def _defaultdict(m: Machine, factory: Value = None, /) -> Value:
    if factory is not None and not isinstance(factory, type) and type(factory) is not Closure:
        m.refuse(f"{describe(factory)} as a default factory")
    if m.loops and type(factory) is Closure and factory.born > m.loops[0].born:
        m.refuse(
            "a defaultdict with its own function, made in a loop", "Use `int`, `list` or `set`."
        )
    return new(m, defaultdict, factory=factory)


@models(Counter)
def _counter(m: Machine, source: Value = (), /) -> Value:
    count_into(m, made := new(m, Counter), source)
    return made


def count_into(m: Machine, counter: Value, source: Value) -> None:
    def add(key: Value) -> None:
        dicts.store(m, counter, key, binary(m, ast.Add, get_item(m, counter, key), 1))

    def add_all(pair: Value) -> None:
        key, count = as_tuple(pair)

        def added() -> Value:
            return binary(m, ast.Add, count, get_item(m, counter, key))

        dicts.store(m, counter, key, m.branch(was_empty, lambda: count, added))

    def of(option: Value) -> None:
        if type_of(option) in DICTS:
            iterate(m, Record(ITEMS, (option,)))(add_all)
        elif option is not None:
            iterate(m, option)(add)

    was_empty = ~truth(m, counter)
    m.cases(untyped.opened(m, source, dict, None), of)


@models(range)
def _range(m: Machine, first: Value, stop: Value = UNBOUND, step: Value = 1, /) -> Value:
    ends = (0, first, 1) if stop is UNBOUND else (first, stop, step)
    start, stop, step = (value_of(whole_number(m, end)) for end in ends)
    if type(step) is Sym:
        m.raise_if(terms.eq(step.term, ZERO), ValueError, "the step may be zero")
    if step == 0:
        m.throw(ValueError, "the step is zero")
    return Record(range, (start, stop, step))


@models(enumerate)
def _enumerate(m: Machine, iterable: Value, start: Value = 0) -> Value:
    walk, first = iterate(m, iterable), value_of(whole_number(m, start))

    def numbered(body: Body) -> None:
        counter = m.cell(first)

        def turn(item: Value) -> None:
            number = m.read(counter)
            m.store[counter] = value_of(number_of(number) + 1)
            body((number, item))

        walk(turn)

    return stream(m, numbered)


def _snapshot(m: Machine, sources: tuple[Value, ...], combine: Callable[..., Seq]) -> Walk:
    if Stream in map(type, sources):
        m.refuse("this on a generator", "Make it a list first.")
    checks = [unchanged_check(m, source) for source in sources]
    seq = combine(*(_items(m, each) for each in sources))

    def check_all() -> None:
        for check in checks:
            check()

    def walk(body: Body) -> None:
        check_all()
        walk_over(m, seq, then(body, check_all))

    return walk


@models(zip)
def _zip(m: Machine, first: Value, /, *rest: Value, strict: Value = False) -> Value:
    def combine(*seqs: Seq) -> Seq:
        count = seqs[0].length
        for seq in seqs[1:]:
            uneven.append(truth(m, strict) & ~terms.eq(seq.length, count))
            count = terms.least(count, seq.length)
        space = space_within(*seqs, default=m.node)
        return tabulated(space, count, lambda at: tuple(item_at(seq, at) for seq in seqs))

    def pairs(body: Body) -> None:
        walk(body)
        m.raise_if(terms.any_of(uneven), ValueError, "the lengths may differ")

    sources = (first, *rest)
    if [type(each) for each in sources].count(Stream) == 1 and strict is False:
        return _zip_with_stream(m, sources)
    uneven: list[Term] = []
    walk = _snapshot(m, (first, *rest), combine)
    return stream(m, pairs)


def _zip_with_stream(m: Machine, sources: tuple[Value, ...]) -> Value:
    """The stream is asked for an item only if each source before it has had one."""
    place = [type(each) for each in sources].index(Stream)
    others = [each for each in sources if type(each) is not Stream]
    checks, seqs = (
        [unchanged_check(m, each) for each in others],
        [_items(m, each) for each in others],
    )
    numbered = _enumerate(m, sources[place])

    def walk(body: Body) -> None:
        def stop_at(at: Term, some: list[Seq]) -> None:
            for check in checks:
                check()
            m.when(terms.any_of(at >= seq.length for seq in some), lambda: m.leave(walk))

        def turn(pair: Value) -> None:
            stop_at(at := term_of(first_of(pair)), seqs)
            items = [item_at(seq, at) for seq in seqs]
            body((*items[:place], second_of(pair), *items[place:]))
            stop_at(at + 1, seqs[:place])

        def turns() -> None:
            stop_at(ZERO, seqs[:place])
            iterate(m, numbered)(turn)

        m.catch(walk, turns)

    return stream(m, walk)


def _items(m: Machine, source: Value) -> Seq:
    """A range need not be short enough to list."""
    if type_of(source) is io.StringIO:
        m.refuse("this on a StringIO", "Make it a list first.")
    return (listed(m, source) if type_of(source) is range else None) or items_of(m, source)


@models(itertools.zip_longest)
def _zip_longest(m: Machine, /, *sources: Value, fillvalue: Value = None) -> Value:
    def combine(*seqs: Seq) -> Seq:
        def row(at: Term) -> Value:
            return tuple(choose(at < seq.length, item_at(seq, at), fillvalue) for seq in seqs)

        count = functools.reduce(terms.greatest, (seq.length for seq in seqs), ZERO)
        return tabulated(space_within(*seqs, default=m.node), count, row)

    return stream(m, _snapshot(m, sources, combine))


@models(reversed)
def _reversed(m: Machine, source: Value, /) -> Value:
    if type_of(source) in SETS:
        m.refuse("reversing a set")
    if is_untyped(source):
        m.may_raise("the data may not be a list", TypeError, heap.is_other(m, source.term))
    walk = _snapshot(m, (source,), lambda seq: shuffled(m, seq, backwards=True))
    return stream(m, walk, source)


@models(map)
def _map(m: Machine, function: Value, source: Value, /, *more: Value) -> Value:
    if more:
        return m.call(itertools.starmap, [function, _zip(m, source, *more)], {})
    walk = iterate(m, source)
    return stream(m, lambda body: walk(lambda item: body(m.call(function, [item], {}))))


@models(filter)
def _filter(m: Machine, function: Value, source: Value, /) -> Value:
    def turn(item: Value, body: Body) -> None:
        kept = item if function is None else m.call(function, [item], {})
        m.when(truth(m, kept), lambda: body(item))

    walk = iterate(m, source)
    return stream(m, lambda body: walk(lambda item: turn(item, body)))


@models(iter)
def _iter(m: Machine, source: Value, /) -> Value:
    if type(source) is Stream:
        return source
    if type_of(source) not in (list, tuple) or getattr(m.node, "lineno", None) == 0:
        return stream(m, iterate(m, source), source)
    return _cursor(m, source)


def _cursor(m: Machine, source: Value) -> Stream:
    """An iterator that can be left and taken up again, as in `next(it)` and then a loop."""
    taken, unchanged, first = m.cell(0), unchanged_check(m, source), iterate(m, source)

    def walk(body: Body) -> None:
        def turn(item: Value) -> None:
            m.store[taken] = now = value_of(term_of(m.read(taken)) + 1)
            body(item)
            if not identical(m.read(taken), now):
                m.refuse("taking from an iterator while looping over it", "Loop over positions.")

        if not is_scalar(m.read(taken)):  # merged with a branch on which the cell was never set
            what = "using an iterator that was made on only one branch"
            m.refuse(what, "Make a list on each branch, and call `iter` after they meet.")
        if identical(m.read(taken), 0) and contents(m, source).plain is not None:
            first(turn)
            m.store[taken] = heap.MOST_ITEMS  # it stays finished, whatever is added to the list
            return
        unchanged()
        seq = contents(m, source)
        start = terms.least(term_of(m.read(taken)), seq.length)
        walk_over(m, window(seq, start, seq.length, space_within(seq)), then(turn, unchanged))

    return Stream(walk, None, source)


@models(next)
def _next(m: Machine, source: Value, default: Value = UNBOUND, /) -> Value:
    if type(source) is not Stream:
        m.refuse(f"`next` of {describe(source)}")

    def first() -> Value:
        iterate(m, source)(lambda item: m.leave(first, item))
        if default is UNBOUND:
            if m.in_generator:  # where it may end a loop without a word
                m.refuse("`next` with no default, within a generator", "Give `next` a default.")
            m.throw(StopIteration, "there may be no item left")
        return default

    return m.catch(first, first)


@models(itertools.chain)
def _chain(m: Machine, /, *sources: Value) -> Value:
    return stream(m, lambda body: [iterate(m, source)(body) for source in sources])


@models(itertools.islice)
def _islice(m: Machine, source: Value, stop: Value, /, *more: Value) -> Value:
    if more or type_of(stop) not in (int, bool):
        ends = [stop, *more] if more else [None, stop]
        return m.call(prelude.islice_from, [source, *ends], {})
    most = whole_number(m, stop)
    m.raise_if(~between(0, most, 2**63), ValueError, "the count may be negative")
    walk = _enumerate(m, source, 1)

    def first_few(body: Body) -> None:
        def turn(numbered: Value) -> None:
            body(second_of(numbered))
            m.when(number_of(first_of(numbered)) >= most, lambda: m.leave(turn))

        m.catch(turn, lambda: m.when(most > 0, lambda: iterate(m, walk)(turn)))

    return stream(m, first_few)
