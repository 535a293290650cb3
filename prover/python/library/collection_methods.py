"""Methods of lists, tuples, sets and dicts."""

import ast
import operator
from collections import Counter, defaultdict, deque
from functools import partial

from prover.logic.terms import ZERO, Term, between, const, greatest, implies
from prover.python import dicts, heap
from prover.python.accessors import owner_of, samples, site_of, term_of, type_of, value_of
from prover.python.comparing import (
    hashable,
    is_surely_hashable,
    may_not_hash,
    member,
    same_item,
    subset,
    truth,
)
from prover.python.containers import DICTS, SETS, append, contents, new, overwrite, resolved
from prover.python.iteration import finds, items_of, iterate, shuffled
from prover.python.library import prelude
from prover.python.library.aggregates import sort
from prover.python.library.iterables import count_into, make_set
from prover.python.library.registry import method, models
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.mutation import unchanged_check
from prover.python.operators import extend_list, update_dict
from prover.python.purity import Probe
from prover.python.sequences import clamp, every_item, filtered, item_at
from prover.python.sets import add_to_set, change_set, fill_set
from prover.python.subscripts import get_item, position, splice, whole_number
from prover.python.values import (
    EMPTY,
    ITEMS,
    KEYS,
    MOVED,
    REORDERED,
    UNBOUND,
    VALUES,
    Collection,
    Record,
    Ref,
    Seq,
    Stream,
    Sym,
    Value,
    seq_of,
)

_SET_OPERATIONS = {
    "union": ast.BitOr,
    "intersection": ast.BitAnd,
    "difference": ast.Sub,
    "symmetric_difference": ast.BitXor,
}


@method(list, "append", by_case=False)
def _append(m: Machine, items: Value, item: Value, /) -> None:
    append(m, items, m.narrow(item))


@method(list, "extend", by_case=False)
def _extend(m: Machine, items: Value, source: Value, /) -> None:
    extend_list(m, items, source)


@method(list, "insert", by_case=False)
def _insert(m: Machine, items: Value, index: Value, item: Value, /) -> None:
    at = clamp(_machine_sized(m, index), contents(m, items).length)
    splice(m, items, at, at, seq_of([item]))


@method(list, "pop")
def _pop(m: Machine, items: Value, index: Value = -1, /) -> Value:
    seq = contents(m, items)
    at = position(m, value_of(_machine_sized(m, index)), seq.length)
    splice(m, items, at, at + 1, EMPTY)
    return item_at(seq, at)


def _machine_sized(m: Machine, index: Value) -> Term:
    number = whole_number(m, index)
    m.raise_if(~between(-(2**63), number, 2**63), OverflowError, "the index is huge")
    return number


@method((list, tuple), "index", by_case=False)
def _index(m: Machine, items: Value, item: Value, /) -> Value:
    seq = contents(m, items)
    present = member(m, seq, item)
    m.raise_if(~present, ValueError, "the item may be missing")
    if seq.plain:
        found: Value = len(seq.plain) - 1
        for place, each in reversed(list(enumerate(seq.plain))):
            found = choose(same_item(m, each, item), place, found)
        return found
    at = m.fresh("index", int)
    is_there = between(0, at, seq.length) & same_item(m, item_at(seq, at), item)
    at.data.know(implies(m.path.term & present, is_there))
    return value_of(at)


@method(list, "remove", by_case=False)
def _remove(m: Machine, items: Value, item: Value, /) -> None:
    at = term_of(_index(m, items, item))
    splice(m, items, at, at + 1, EMPTY)


@method((list, tuple), "count", by_case=False)
def _count(m: Machine, items: Value, item: Value, /) -> Value:
    return value_of(filtered(contents(m, items), lambda each: same_item(m, each, item)).length)


@method(list, "sort")
def _sort(m: Machine, items: Collection, /, *, key: Value = None, reverse: Value = False) -> None:
    if type(resolved(m, items)) is not Ref:
        _sort_roughly(m, items, key, reverse)
        return
    # The list looks empty while it is being sorted, and must not be changed meanwhile.
    unsorted, meanwhile, since = contents(m, items), Seq(), len(m.exits)
    upset = shuffled(m, unsorted) if m.handlers else None  # as a sort that fails leaves it
    overwrite(m, items, meanwhile)
    try:
        result = sort(m, new(m, list, unsorted), key=key, reverse=reverse)
    finally:
        for each in m.exits[since:]:
            each.store[owner_of(items), 0] = upset
    if contents(m, items) is not meanwhile:
        m.refuse("a sort whose key changes the list", "Use `sorted`.")
    overwrite(m, items, contents(m, result))


def _sort_roughly(m: Machine, items: Value, key: Value, reverse: Value) -> None:
    """A list that is untyped or from another turn. Its order is forgotten."""
    unsorted = new(m, list, contents(m, items))

    def while_empty() -> None:
        if heap.identity(resolved(m, items)) is None:
            m.store[owner_of(items), MOVED] = True  # so that the key cannot read it
            m.hazards.add(heap.MOVES)
        sort(m, unsorted, key=key, reverse=reverse)

    _forget_order(m, items)
    probe = Probe(m, "a key, for sorting this list,", "Use `sorted`.")
    probe.run(while_empty)
    _forget_order(m, items)
    if probe.changes_untyped:
        m.refuse("a key that changes data, for sorting this list,", "Use `sorted`.")
    m.may_raise("the items may have no order")


def _forget_order(m: Machine, items: Value) -> None:
    if heap.identity(resolved(m, items)) is not None:
        heap.forget(m, list)
    else:
        m.store[owner_of(items), REORDERED] = True


@method(list, "reverse")
def _reverse(m: Machine, items: Value, /) -> None:
    if type(resolved(m, items)) is Ref:
        overwrite(m, items, shuffled(m, contents(m, items), backwards=True))
    else:
        _forget_order(m, items)


@method((list, deque, set, *DICTS), "clear")
def _clear(m: Machine, owner: Value, /) -> None:
    for slot in range(3 if type_of(owner) in DICTS else 1):
        overwrite(m, owner, EMPTY, slot)
    if type_of(owner) in DICTS:
        dicts.note_removal(m, owner)


@method((list, *SETS, *DICTS), "copy")
def _copy(m: Machine, owner: Value, /) -> Value:
    site = site_of(owner)
    assert site is not None
    return new(m, site.type, *dicts.all_slots(m, owner), factory=site.factory)


@method(set, "add", by_case=False)
def _add(m: Machine, items: Value, item: Value, /) -> None:
    add_to_set(m, items, item)


@method(set, "update")
def _update_set(m: Machine, items: Value, /, *sources: Value) -> None:
    for source in sources:
        fill_set(m, items, iterate(m, source, ordered=type_of(source) not in SETS))


@method(set, "remove", "discard")
def _discard(m: Machine, name: str, items: Value, item: Value, /) -> None:
    seq = contents(m, items)
    missing = ~member(m, seq, hashable(m, item)) & const(name == "remove")
    m.raise_if(missing, KeyError, "the item may be missing")
    overwrite(m, items, filtered(seq, lambda each: ~same_item(m, each, item)))


@method(set, "pop")
def _pop_any(m: Machine, items: Value, /) -> Value:
    return m.call(prelude.pop_from_set, [items], {})


@method(DICTS, "popitem")
def _pop_last(m: Machine, table: Value, /) -> Value:
    return m.call(prelude.pop_last, [table], {})


def _check_listed(m: Machine, source: Value) -> None:
    if type_of(source) not in (*SETS, *DICTS, list, tuple, KEYS, str, range, object):
        m.refuse("this on a generator", "Make it a list first.")


def _as_set(m: Machine, source: Value) -> Seq:
    _check_listed(m, source)
    return contents(m, make_set(m, source))


def _looked_through(m: Machine, source: Value) -> Seq:
    """For a method that stops once it has its answer, and so may not hash every item."""
    _check_listed(m, source)
    seq = items_of(m, source, ordered=False)
    if type_of(source) not in (*SETS, *DICTS, KEYS):
        may_not_hash(m, *samples(seq))
    return seq


@method(SETS, *_SET_OPERATIONS)
def _combine(m: Machine, name: str, items: Value, other: Value, /) -> Value:
    if type(other) is Stream and name != "intersection":  # which may stop taking items early
        unchanged = unchanged_check(m, items)
        other = make_set(m, other)
        unchanged()
    result = _copy(m, items)
    if name == "intersection" and type_of(other) not in (*SETS, *DICTS, KEYS):
        own = contents(m, items)
        other = new(m, list, filtered(_looked_through(m, other), partial(member, m, own)))
    change_set(m, _SET_OPERATIONS[name], result, _as_set(m, other))
    return result


@method(SETS, "issubset", "issuperset", "isdisjoint")
def _relate(m: Machine, name: str, items: Value, other: Value, /) -> Value:
    if type(other) is Stream and name == "isdisjoint":
        shared = finds(m, other, lambda each: member(m, contents(m, items), hashable(m, each)))
        return value_of(~term_of(shared))
    own, others = contents(m, items), _looked_through(m, other)
    if name == "isdisjoint":
        return value_of(every_item(own, lambda item: ~member(m, others, item)))
    return value_of(subset(m, own, others) if name == "issubset" else subset(m, others, own))


@method(DICTS, "keys", "values", "items")
def _view(m: Machine, name: str, table: Value, /) -> Value:
    return Record({"keys": KEYS, "values": VALUES, "items": ITEMS}[name], (table,))


@method(DICTS, "get", by_case=False)
def _get(m: Machine, table: Value, key: Value, default: Value = None, /) -> Value:
    return m.branch(
        dicts.has_key(m, table, key), lambda: dicts.lookup(m, table, key), lambda: default
    )


@method(DICTS, "setdefault", by_case=False)
def _setdefault(m: Machine, table: Value, key: Value, default: Value = None, /) -> Value:
    def add() -> Value:
        dicts.store(m, table, key, default)
        return default

    return m.branch(dicts.has_key(m, table, key), lambda: dicts.lookup(m, table, key), add)


@method(DICTS, "pop", by_case=False)
def _pop_key(m: Machine, table: Value, key: Value, default: Value = UNBOUND, /) -> Value:
    if is_surely_hashable(key):
        return _take(m, table, key, default)
    # An empty dict does not hash the key.
    return m.branch(truth(m, table), *(partial(_take, m, table, k, default) for k in (key, None)))


def _take(m: Machine, table: Value, key: Value, default: Value) -> Value:
    if default is UNBOUND:
        m.raise_if(~dicts.has_key(m, table, key), KeyError, "the key may be missing")
    value = dicts.lookup(m, table, key) if default is UNBOUND else _get(m, table, key, default)
    dicts.remove(m, table, key)
    return value


@method((dict, defaultdict), "update")
def _update(m: Machine, table: Value, source: Value = (), /, **named: Value) -> None:
    update_dict(m, table, source)
    update_dict(m, table, tuple(named.items()))


@method(Counter, "update")
def _update_counter(m: Machine, counter: Value, source: Value, /) -> None:
    count_into(m, counter, source)


@method(Counter, "total")
def _total(m: Machine, counter: Value, /) -> Value:
    return m.call(sum, [Record(VALUES, (counter,))], {})


@method(Counter, "most_common")
def _most_common(m: Machine, counter: Value, n: Value = None) -> Value:
    ranked = sort(m, Record(ITEMS, (counter,)), key=Record(operator.itemgetter, (1,)), reverse=True)
    if n is None:
        return ranked
    if type_of(n) not in (int, bool):  # some floats will do, and so will an untyped None
        m.may_raise("the count may not be a whole number")
        n = Sym(m.fresh("count", int))
    return get_item(
        m, ranked, Record(slice, (None, value_of(greatest(whole_number(m, n), ZERO)), None))
    )


@models(dict.fromkeys)
def _fromkeys(m: Machine, keys: Value, value: Value = None, /) -> Value:
    made = new(m, dict)
    iterate(m, keys)(lambda key: dicts.store(m, made, key, value))
    return made
