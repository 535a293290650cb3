"""Going through a collection. The body is a callback, so generators are as lazy as CPython's."""

import io
import itertools
import sys
from collections.abc import Callable
from enum import EnumType
from functools import partial

from prover.logic import terms, text
from prover.logic.binders import space_of, variable
from prover.logic.terms import FALSE, TRUE, Term, between, const, eq, implies, ite
from prover.python import dicts, heap, strings
from prover.python.accessors import (
    as_seq,
    first_of,
    has_tag,
    is_scalar,
    is_untyped,
    number_of,
    options,
    real_type,
    samples,
    second_of,
    site_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.comparing import describe, is_view, subset, truth
from prover.python.containers import DICTS, SETS, append, contents, new
from prover.python.dict_layout import keys_of
from prover.python.distinctness import marked
from prover.python.loops import induct, watch_cost
from prover.python.machine import Machine
from prover.python.merging import items_at
from prover.python.mutation import collection_of, stored_state, unchanged_check, untyped_source
from prover.python.native import check_types
from prover.python.sequences import is_surely_empty, item_at, mapped, tabulated
from prover.python.state import PathEnded
from prover.python.values import (
    ITEMS,
    KEYS,
    VALUES,
    Body,
    Each,
    Item,
    Record,
    Seq,
    Stream,
    Sym,
    Value,
    Walk,
    seq_of,
)

_FEW_TURNS = 3
_ITERABLE = (Stream, str, range, tuple, EnumType, io.StringIO)


def stream(m: Machine, walk: Walk, source: Value = None) -> Stream:
    return Stream(walk, m.cell(False), source)


def check_listable(m: Machine, value: Value) -> None:
    """CPython asks for the length before it makes a list, and a range's may not fit a word."""
    value = value.source if type(value) is Stream else value
    if type_of(value) is range and (seq := listed(m, value)):
        m.may_raise("the range may be too long to list", OverflowError, seq.length > sys.maxsize)


def listed(m: Machine, value: Value) -> Seq | None:
    """The items of a value that is not a choice or a stream. A set's are in no true order."""
    if isinstance(value, EnumType):
        return seq_of(value)
    kind = type_of(value := unmixed(value))
    if kind is str:
        whole = term_of(value)
        return tabulated(
            whole.data, text.length(whole), lambda at: value_of(strings.character(whole, at))
        )
    if has_tag(value, range):
        start, stop, step = map(number_of, value.fields)
        count = terms.greatest(-terms.floor_div(start - stop, step), terms.ZERO)
        return tabulated(_range_space(stop), count, lambda at: value_of(start + at * step))
    if is_view(value):
        if kind is KEYS:
            return keys_of(m, value.fields[0])
        pairs = dicts.items(m, value.fields[0])
        return pairs if kind is ITEMS else mapped(pairs, second_of)
    if kind is tuple or site_of(value):
        return keys_of(m, value) if kind in DICTS else contents(m, value)
    return None


def _range_space(stop: Term) -> object:
    """`range(len(xs))` ranges over the positions of `xs`."""
    return range if stop.op != "apply" or stop.data.space is None else stop.data.space


def shuffled(m: Machine, seq: Seq, backwards: bool = False) -> Seq:
    """The same items, in any order or else back to front."""
    if backwards and all(isinstance(part, Item) for part in seq.parts):
        return Seq(seq.parts[::-1])
    if seq.length.high <= 1 or is_surely_empty(seq):
        return seq
    space, position = m.node, variable(m.node)
    source, back = m.fresh("source", int, position), m.fresh("back", int, variable())
    if backwards:
        placed = eq(source, seq.length - 1 - position)
    else:  # `back` undoes `source`, so no item is taken twice
        placed = eq(back.data(*m.turns, source), position)
    source.data.know(
        implies(between(0, position, seq.length), between(0, source, seq.length) & placed)
    )
    result = tabulated(space, seq.length, lambda at: item_at(seq, source.data(*m.turns, at)), 6)
    parts = (part for item in samples(seq) for part in (item if type(item) is tuple else [item]))
    if all(map(is_scalar, parts)):
        source.data.know(implies(m.path.term, subset(m, seq, result)), cost=1)
    return result


def iterate(m: Machine, source: Value, ordered: bool = True) -> Walk:
    """Like `iter`: this checks the source now, and goes through it when the result is called."""
    source, checks = m.narrow(source), {}
    for guard, option in options(source):
        if is_untyped(option):
            _expect_items(m, option.term, guard)
        elif type_of(option) not in _ITERABLE and not collection_of(option):
            m.when(guard, partial(_not_iterable, m, option, guard is TRUE))
        checks[id(option)] = unchanged_check(m, option, values_too=False)
    dicts_then = heap.state(m, dict)
    typed = {id(chosen) for _, chosen in options(source) if untyped_source(m, chosen) is None}

    def walk(chosen: Value, body: Body) -> None:
        if type_of(chosen) is io.StringIO:
            _walk_lines(m, body)
        elif (thing := untyped_source(m, chosen)) is not None:
            if id(chosen) in typed:  # it has been put into untyped data since
                checks[id(chosen)]()
            _walk_untyped(m, chosen, thing, dicts_then, body)
        else:
            _walk(m, chosen, checks[id(chosen)], body, ordered)

    def keeping_line(body: Body, item: Value) -> None:
        with m.setting(line=m.line):  # which is where the next item may fail to come
            body(item)

    return lambda body: m.cases(source, lambda chosen: walk(chosen, partial(keeping_line, body)))


def _walk_lines(m: Machine, body: Body) -> None:
    def step() -> None:
        m.may_raise("it may be closed", ValueError, const(heap.CLOSED in m.hazards))

    def turn() -> None:
        body(Sym(m.fresh("line", str)))
        step()

    step()
    some_turns(m, turn)


def _not_iterable(m: Machine, value: Value, is_only_option: bool) -> None:
    with m.setting(in_case_split=m.in_case_split or not is_only_option):
        check_types(m, iter, value)
    m.refuse(f"looping over {describe(value)}")


def _expect_items(m: Machine, thing: Term, when: Term = TRUE) -> None:
    rich = heap.is_rich(m, thing)
    has_items = heap.is_a(thing, heap.LIST, heap.DICT, heap.STR) | rich
    m.expect(~when | has_items, TypeError, "the data may not be a list")
    m.may_raise("the data may not be a list", TypeError, when & rich)


def _walk_untyped(m: Machine, source: Value, thing: Term, dicts_then: Term, body: Body) -> None:
    """By position, as CPython does, since the body may change any untyped list or dict."""
    kind = None if is_untyped(source) else real_type(collection_of(source))
    is_dict = const(kind is dict) if kind else m.settle(heap.is_a(thing, heap.DICT))
    lists_then, done, steady = heap.state(m, list), object(), FALSE

    def count() -> Term:
        return heap.size(m, thing, kind) if kind else heap.length(m, thing)

    def turn(position: Term) -> None:
        nonlocal steady
        upset = is_dict & ~eq(heap.state(m, dict), dicts_then)
        steady = ~is_dict | const(upset is FALSE) if heap.state(m, list) is lists_then else FALSE
        m.may_raise("the dict may change while a loop goes through it", RuntimeError, upset)
        m.when(ite(upset, m.fresh("ends", bool), position >= count()), lambda: m.leave(done))
        found = ite(upset, heap.anything(m).term, heap.item(m, thing, position, kind))
        key = Sym(heap.TEXT(found) if kind is dict and heap.ODD_KEYS not in m.hazards else found)
        if type_of(source) not in (ITEMS, VALUES):
            body(key)
        else:
            value = dicts.lookup(m, collection_of(source), key)
            body((key, value) if type_of(source) is ITEMS else value)

    def turns() -> None:
        try:
            induct(m, heap.space_of(thing), turn)
        except PathEnded:
            if len(m.finished_loops) > before and m.finished_loops[-1].outer == m.loops:
                last = m.finished_loops[-1].turn
                last.data.know(implies(steady, last <= count_then))
            raise

    count_then, before = count(), len(m.finished_loops)
    m.catch(done, turns)


def _walk(m: Machine, value: Value, check: Callable[[], None], body: Body, ordered: bool) -> None:
    kind = type_of(value)
    if type(value) is Stream:
        _walk_stream(m, value, body)
        return
    if has_tag(value, range) and len((seq := items_of(m, value)).plain or ()) > _FEW_TURNS:
        _walk_fixed_range(m, value, seq, body)
        return
    if kind is list and contents(m, value).plain is not None:
        _walk_by_index(m, value, body)
        return

    def turn(item: Value) -> None:
        if kind in (ITEMS, VALUES) and stored_state(m, value) != at_start:
            item = first_of(item), dicts.lookup(m, collection_of(value), first_of(item))
        body(second_of(item) if kind is VALUES else item)
        check()

    check()
    at_start = stored_state(m, value)
    seq = _keyed_values(m, value) if has_tag(value, VALUES) else items_of(m, value, ordered)
    walk_over(m, seq, turn)


def _keyed_values(m: Machine, view: Record) -> Seq:
    """So that the values of `{row.id: row for row in rows}` are known to differ in their ids."""
    return marked(m, dicts.items(m, view.fields[0], last_keys=True), first_of)


def _walk_fixed_range(m: Machine, numbers: Record, seq: Seq, body: Body) -> None:
    """Turn by turn, unless the first turn shows that induction would be cheaper."""
    restore, space, was_costly = m.checkpoint(), m.node, watch_cost(m)
    body(numbers.fields[0])
    if not was_costly():
        walk_over(m, Seq(seq.parts[1:]), body)
        return
    restore()
    start, _, step = map(number_of, numbers.fields)
    walk_over(m, tabulated(space, seq.length, lambda at: value_of(start + at * step), 0), body)


def _walk_stream(m: Machine, source: Stream, body: Body) -> None:
    def consume(item: Value) -> None:
        with m.setting(in_generator=outside):
            body(item)

    if source.used:
        message = "this generator may have been used already"
        m.forbid(truth(m, m.read(source.used)), "used-twice", message, "Make it a list first.")
        m.store[source.used] = True
    outside = m.in_generator
    with m.setting(in_generator=True):
        source.walk(consume)


def then(body: Body, after: Callable[[], object]) -> Body:
    """The body, and after it what the iterator does when it is asked for another item."""
    return lambda item: (body(item), after())


def some_turns(m: Machine, body: Callable[[], object]) -> None:
    """Run the body any number of times."""
    count = m.fresh("count", int, low=0)
    walk_over(m, tabulated(m.node, count, lambda _: None), lambda _: body())


def _walk_by_index(m: Machine, items: Value, body: Body) -> None:
    """As CPython does it, which is exact even if the body changes the list."""
    index = 0
    while (now := contents(m, items).plain) is not None:
        if index >= len(now):
            return
        m.step()
        body(now[index])
        index += 1
    m.refuse("changing a list while looping over it", "Loop over a copy: `list(items)`.")


def walk_over(m: Machine, seq: Seq, body: Body) -> None:
    for part in seq.parts:
        m.step()
        if isinstance(part, Item):
            m.when(part.when, lambda: body(part.value))  # noqa: B023
        else:
            m.when(part.when, lambda: _turns(m, part, body))  # noqa: B023


def _turns(m: Machine, each: Each, body: Body) -> None:
    done = object()

    def turn(position: Term) -> None:
        m.when(position >= each.count, lambda: m.leave(done))
        walk_over(m, items_at(each, position), body)

    m.catch(done, lambda: induct(m, space_of(each.position), turn, each.count))


def finds(m: Machine, source: Value, test: Callable[[Value], Term]) -> Value:
    """Whether some item passes the test. A generator is left at the first that does."""

    def search() -> bool:
        items = iterate(m, source, ordered=False)
        items(lambda item: m.when(test(item), lambda: m.leave(search, True)))
        return False

    return m.catch(search, search)


def collect(m: Machine, walk: Walk) -> Seq:
    made = new(m, list)
    walk(lambda item: append(m, made, item))
    seq = contents(m, made)
    m.store.pop((made, 0), None)
    return seq


def items_of(m: Machine, source: Value, ordered: bool = True) -> Seq:
    """Like `list(source)`."""

    def of(option: Value) -> Seq:
        check_listable(m, option)
        if is_untyped(option):
            _expect_items(m, thing := option.term)
            count = heap.length(m, thing)
            return tabulated(heap.space_of(thing), count, lambda at: Sym(heap.item(m, thing, at)))
        if has_tag(option, VALUES) and untyped_source(m, option) is None:
            return mapped(_keyed_values(m, option), second_of)
        seq = listed(m, option)
        if seq is None:
            return collect(m, iterate(m, option, ordered))
        if type_of(option) in (*SETS, *DICTS, KEYS, ITEMS) and untyped_source(m, option) is None:
            seq = marked(m, seq, first_of if type_of(option) is ITEMS else lambda key: key)
        return shuffled(m, seq) if ordered and type_of(option) in SETS else seq

    return as_seq(m.cases(source, of))


def unpack(m: Machine, source: Value, count: int) -> list[Value]:
    if type(source) is tuple and len(source) == count:
        return list(source)

    def taken(option: Value) -> Value:  # CPython stops at one item too many
        return (
            m.call(itertools.islice, [option, count + 1], {}) if type(option) is Stream else option
        )

    seq = items_of(m, m.cases(source, taken))
    m.raise_if(~eq(seq.length, const(count)), ValueError, f"there may not be {count} items")
    return [item_at(seq, const(index)) for index in range(count)]
