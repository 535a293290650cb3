"""Dicts, in three slots.

FIXED holds entries that are updated where they stand. A loop cannot do that to keys that it
adds itself, so those go to LATER, and their values to WRITES, in which the last one counts.
"""

from collections.abc import Callable

from prover.logic.terms import FALSE, TRUE, ZERO, Function, Term, ite, leaves
from prover.python import comparing, heap
from prover.python.accessors import (
    as_record,
    is_untyped,
    site_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.containers import (
    append,
    as_untyped,
    contents,
    logged,
    overwrite,
    release,
    resolved,
)
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.sequences import any_item, filtered, last_item, mapped
from prover.python.values import ENTRY, REMOVALS, Record, Ref, Seq, Sym, Value

FIXED, LATER, WRITES = range(3)


def entry(key: Value, value: Value) -> Record:
    return Record(ENTRY, (key, value))


def _pair(entry: Value) -> tuple[Value, ...]:
    return as_record(entry).fields


def _under(m: Machine, key: Value) -> Callable[[Value], Term]:
    return lambda each: comparing.same_item(m, as_record(each).fields[0], key)


def _written(m: Machine, writes: Seq, key: Value, otherwise: Callable[[], Value]) -> Value:
    found = any_item(writes, _under(m, key))
    if found is FALSE:
        return otherwise()
    return choose(found, _pair(last_item(writes, _under(m, key)))[1], otherwise())


def _fixed(m: Machine, table: Value) -> Seq:
    fixed = contents(m, table, FIXED)
    if type(table) is Ref or not (writes := logged(m, table, WRITES)).parts:
        return fixed

    def latest(each: Value) -> Record:
        key, value = _pair(each)
        return entry(key, _written(m, writes, key, lambda: value))

    return mapped(fixed, latest)


def slots(m: Machine, table: Value) -> tuple[Seq, Seq, Seq]:
    return _fixed(m, table), contents(m, table, LATER), contents(m, table, WRITES)


def keys(m: Machine, table: Value) -> Seq:
    return mapped(contents(m, table, FIXED), lambda e: _pair(e)[0]) + contents(m, table, LATER)


def items(m: Machine, table: Value) -> Seq:
    fixed, later, writes = slots(m, table)
    pairs = mapped(later, lambda key: (key, _value(last_item(writes, _under(m, key)))))
    return mapped(fixed, _pair) + pairs


def last_writes(m: Machine, table: Value) -> Seq:
    """Like `items`, but each key is as it was given with its value. It equals the first."""
    fixed, later, writes = slots(m, table)

    def write(key: Value) -> Value:
        found = last_item(writes, _under(m, key))
        return found.fields if type(found) is Record else (key, found)

    return mapped(fixed, _pair) + mapped(later, write)


def _value(found: Value) -> Value:
    return found.fields[1] if type(found) is Record else found


def has_key(m: Machine, table: Value, key: Value) -> Term:
    under = _under(m, comparing.hashable(m, key))
    if (untyped := heap.identity(resolved(m, table))) is not None:
        return term_of(m.cases(key, lambda one: _read_untyped(m, heap.HAS, untyped, one)))
    return _is_fixed(m, table, key) | any_item(contents(m, table, WRITES), under)


def _read_untyped(m: Machine, function: Function, table: Term, key: Value) -> Value:
    key, now = unmixed(key), heap.state(m, dict)
    if type_of(key) is str:
        return value_of(heap.read(function, now, table, term_of(key)))
    can_be_there = function is heap.CHILD or heap.ODD_KEYS in m.met
    found = m.fresh("under an odd key", function.sort) if can_be_there else FALSE
    if is_untyped(key):
        as_text = heap.read(function, now, table, heap.TEXT(key.term))
        found = ite(m.settle(heap.is_a(key.term, heap.STR)), as_text, found)
    return value_of(found)


def _write_untyped(m: Machine, table: Term, key: Value, value: Value) -> None:
    stored = as_untyped(m, value)
    if type_of(key) is str:
        heap.write(m, table, term_of(key), stored)
    else:
        release(m, key)
        m.met.add(heap.ODD_KEYS)
        heap.forget(m, dict)


def _is_fixed(m: Machine, table: Value, key: Value) -> Term:
    fixed = contents(m, table, FIXED)
    if type(key) is Sym and all(each.op == "const" for each in leaves(key.term)):
        # A key chosen among literals that are all there is plainly there.
        found = (any_item(fixed, _under(m, value_of(each))) for each in leaves(key.term))
        if all(each is TRUE for each in found):
            return TRUE
    return any_item(fixed, _under(m, key))


def lookup(m: Machine, table: Value, key: Value) -> Value:
    """The value of a key that is known to be there."""
    if (untyped := heap.identity(resolved(m, table))) is not None:
        return m.cases(key, lambda one: _read_untyped(m, heap.CHILD, untyped, one))
    fixed, _, writes = slots(m, table)
    if any_item(writes, _under(m, key)) is FALSE:
        return _value(last_item(fixed, _under(m, key)))
    return _written(m, fixed, key, lambda: _value(last_item(writes, _under(m, key))))


def store(m: Machine, table: Value, key: Value, value: Value) -> None:
    absent = ~has_key(m, table, key)
    if (untyped := heap.identity(resolved(m, table))) is not None:
        m.cases(key, lambda one: _write_untyped(m, untyped, one, value))
        return
    fixed = contents(m, table, FIXED)
    elsewhere = TRUE
    if type(table) is Ref:
        elsewhere = ~_is_fixed(m, table, key)

        def updated(each: Value) -> Value:
            here, (own, old) = _under(m, key)(each), _pair(each)
            return each if here is FALSE else entry(own, choose(here, value, old))

        if (changed := mapped(fixed, updated)).parts != fixed.parts:
            overwrite(m, table, changed, FIXED)
        older_than_loop = m.loops and table.born < m.loops[-1].born
        if not older_than_loop and not contents(m, table, WRITES).parts:
            append(m, table, entry(key, value), absent, FIXED)
            return
    append(m, table, key, absent, LATER)
    append(m, table, entry(key, value), elsewhere, WRITES)


def remove(m: Machine, table: Value, key: Value) -> None:
    if heap.identity(resolved(m, table)) is not None:
        heap.forget(m, dict)
        return
    fixed, later, writes = slots(m, table)
    overwrite(m, table, filtered(later, lambda each: ~comparing.same_item(m, each, key)), LATER)
    for slot, entries in ((FIXED, fixed), (WRITES, writes)):
        overwrite(m, table, filtered(entries, lambda each: ~_under(m, key)(each)), slot)
    note_removal(m, table)


def removals(m: Machine, table: Value) -> Term:
    """A key that is taken out and put back upsets a loop, though the keys look the same."""
    owner = table if type(table) is Ref else site_of(table)
    return term_of(m.read((owner, REMOVALS))) if owner else ZERO


def note_removal(m: Machine, table: Value) -> None:
    if type(table) is Ref:
        m.store[table, REMOVALS] = value_of(removals(m, table) + 1)
