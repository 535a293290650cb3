"""Going through a collection. The body is a callback, so generators are as lazy as CPython's."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from prover.logic import terms, text
from prover.logic.binders import space_of, variable
from prover.logic.terms import TRUE, Term, between, const, eq, implies
from prover.python import dicts, strings
from prover.python.comparing import describe, is_view, subset, truth
from prover.python.containers import DICTS, SETS, append, contents, new
from prover.python.loops import induct
from prover.python.machine import Location, Machine
from prover.python.native import check_types
from prover.python.sequences import described, is_hollow, item_at, mapped
from prover.python.values import (
    ENTRY,
    ITEMS,
    KEYS,
    VALUES,
    Each,
    Item,
    Record,
    Seq,
    Value,
    clock,
    is_scalar,
    number_of,
    options,
    samples,
    site_of,
    term_of,
    type_of,
    value_of,
)

Body = Callable[[Value], object]
Walk = Callable[[Body], object]


@dataclass(eq=False)
class Stream:
    """A generator, or the like of `enumerate`: it does its work when it is used, once."""

    walk: Walk
    used: Location
    source: Value = None  # the collection whose length it tells to whoever makes a list of it
    born: int = field(default_factory=lambda: next(clock))
    name = "a generator"


def stream(m: Machine, walk: Walk, source: Value = None) -> Stream:
    return Stream(walk, m.cell(False), source)


def check_listable(m: Machine, value: Value) -> None:
    """CPython asks for the length before it makes a list, and a range's may not fit a word."""
    value = value.source if type(value) is Stream else value
    if type_of(value) is range and (seq := listed(m, value)):
        hint = "Limit its ends with `min` and `max`."
        m.forbid(seq.length > sys.maxsize, "may-raise", "the range may be too long to list", hint)


def listed(m: Machine, value: Value) -> Seq | None:
    """The items of a value that is not a choice or a stream. A set's are in no true order."""
    kind = type_of(value)
    if kind is str:
        whole = term_of(value)
        return described(
            whole.data, text.length(whole), lambda at: value_of(strings.character(whole, at))
        )
    if kind is range:
        start, stop, step = map(number_of, value.fields)
        count = terms.greatest(-terms.floor_div(start - stop, step), terms.ZERO)
        return described(_range_space(stop), count, lambda at: value_of(start + at * step))
    if is_view(value):
        if kind is KEYS:
            return dicts.keys(m, value.fields[0])
        pairs = dicts.items(m, value.fields[0])
        return pairs if kind is ITEMS else mapped(pairs, lambda pair: pair[1])
    if kind is tuple or site_of(value):
        return dicts.keys(m, value) if kind in DICTS else contents(m, value)
    return None


def _range_space(stop: Term) -> object:
    """`range(len(xs))` ranges over the positions of `xs`."""
    return (stop.data.space if stop.op == "apply" else None) or range


def shuffled(m: Machine, seq: Seq, backwards: bool = False) -> Seq:
    """The same items, in any order or else back to front."""
    if backwards and all(isinstance(part, Item) for part in seq.parts):
        return Seq(seq.parts[::-1])
    if m.guessing or seq.length.high <= 1 or is_hollow(seq):
        return seq
    space, position = m.node, variable(m.node)
    source, back = m.fresh("source", int, position), m.fresh("back", int, variable())
    placed = (
        eq(source, seq.length - 1 - position)
        if backwards
        else eq(back.data(*m.turns, source), position)
    )
    source.data.know(
        implies(between(0, position, seq.length), between(0, source, seq.length) & placed)
    )
    result = described(space, seq.length, lambda at: item_at(seq, source.data(*m.turns, at)), 6)
    if all(
        is_scalar(part)
        for item in samples(seq)
        for part in (item if type(item) is tuple else [item])
    ):
        source.data.know(implies(m.path.term, subset(m, seq, result)), cost=1)
    return result


def iterate(m: Machine, source: Value, ordered: bool = True) -> Walk:
    """Like `iter`: this checks the source now, and goes through it when the result is called."""
    source, checks = m.narrow(source), {}
    for guard, option in options(source):
        if type_of(option) not in (Stream, str, range, tuple) and not _collection(option):
            m.when(guard, partial(_not_iterable, m, option))
        checks[id(option)] = watched(m, option, values_too=False)
    return lambda body: m.cases(source, lambda one: _walk(m, one, checks[id(one)], body, ordered))


def _not_iterable(m: Machine, value: Value) -> None:
    check_types(m, iter, value)
    m.refuse(f"looping over {describe(value)}")


def _collection(value: Value) -> Value:
    return value.fields[0] if is_view(value) else value if site_of(value) else None


def _state(m: Machine, value: Value) -> list[Seq]:
    if (owner := _collection(value)) is None:
        return []
    slots = range(3 if type_of(owner) in DICTS else 1)
    return [m.read((owner.tag if type(owner) is Record else owner, slot)) for slot in slots]


def watched(m: Machine, value: Value, values_too: bool = True) -> Callable[[], None]:
    """A check that the collection is still as it is now, or at least has the same keys."""
    before, removals = _state(m, value), dicts.removals(m, _collection(value))

    def key(part: Item | Each) -> object:
        is_entry = isinstance(part, Item) and type_of(part.value) is ENTRY
        return (part.when, part.value.fields[0]) if is_entry else part  # type: ignore[union-attr]

    def check() -> None:
        now, intact = _state(m, value), dicts.removals(m, _collection(value)) is removals
        if intact and now == before:
            return
        changed = TRUE
        if intact and len(before) > 1 and not values_too:
            pairs = list(zip(before[:2], now[:2], strict=True))
            if all([*map(key, a.parts)] == [*map(key, b.parts[: len(a.parts)])] for a, b in pairs):
                changed = terms.any_of(~eq(old.length, new.length) for old, new in pairs)
        message = "the collection may change while a loop is going through it"
        m.forbid(changed, "changed-in-loop", message, "Loop over a copy: `list(items)`.")

    return check


def _walk(m: Machine, value: Value, check: Callable[[], None], body: Body, ordered: bool) -> None:
    kind = type_of(value)
    if kind is Stream:
        message = "this generator may have been used already"
        m.forbid(truth(m, m.read(value.used)), "used-twice", message, "Make it a list first.")
        m.store[value.used] = True
        value.walk(body)
        return
    if kind is list and contents(m, value).plain is not None:
        _walk_by_index(m, value, body)
        return

    def turn(item: Value) -> None:
        if kind in (ITEMS, VALUES) and _state(m, value) != at_start:
            item = item[0], dicts.lookup(m, value.fields[0], item[0])
        body(item[1] if kind is VALUES else item)
        check()

    check()
    at_start = _state(m, value)
    over(m, items_of(m, Record(ITEMS, value.fields) if kind is VALUES else value, ordered), turn)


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


def over(m: Machine, seq: Seq, body: Body) -> None:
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
        over(m, each.at(position), body)

    m.catch(done, lambda: induct(m, space_of(each.position), turn, each.count))


def collect(m: Machine, walk: Walk) -> Seq:
    made = new(m, list)
    walk(lambda item: append(m, made, item))
    seq = contents(m, made)
    m.store.pop((made, 0), None)
    return seq


def items_of(m: Machine, source: Value, ordered: bool = True) -> Seq:
    """Like `list(source)`."""

    def of(one: Value) -> Seq:
        check_listable(m, one)
        seq = listed(m, one)
        if seq is None:
            return collect(m, iterate(m, one, ordered))
        return shuffled(m, seq) if ordered and type_of(one) in SETS else seq

    seq: Seq = m.cases(source, of)
    return seq


def unpack(m: Machine, source: Value, count: int) -> list[Value]:
    if type(source) is tuple and len(source) == count:
        return list(source)
    if type(source) is Stream:
        # CPython takes one item too many, at most, before it raises.
        seq, hint = items_of(m, source), "Make it a list first."
        m.forbid(
            ~eq(seq.length, const(count)), "may-raise", "this can unpack the wrong number", hint
        )
    else:
        seq, hint = items_of(m, source), "Check the length first."
        m.raise_if(
            ~eq(seq.length, const(count)), ValueError, f"there may not be {count} items", hint
        )
    return [item_at(seq, const(index)) for index in range(count)]
