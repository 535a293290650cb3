"""Looking up, storing and removing the keys of a dict. `dict_layout` explains its slots."""

from collections.abc import Sequence
from functools import partial

from prover.logic.terms import FALSE, TRUE, ZERO, Function, Term, ite, leaves
from prover.python import heap
from prover.python.accessors import (
    as_record,
    is_untyped,
    site_of,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.comparing import hashable, same_item, under_key
from prover.python.containers import (
    DICTS,
    append,
    as_untyped,
    contents,
    overwrite,
    release,
    resolved,
)
from prover.python.dict_layout import (
    FIXED,
    LATER,
    WRITES,
    entry_value,
    last_written,
    read_items,
    read_slots,
)
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.sequences import any_item, filtered, last_item, mapped
from prover.python.values import ENTRY, REMOVALS, Record, Ref, Seq, Sym, Value


def entry(key: Value, value: Value) -> Record:
    return Record(ENTRY, (key, value))


def slots(m: Machine, table: Value) -> tuple[Seq, Seq, Seq]:
    return read_slots(m, table, partial(under_key, m))


def items(m: Machine, table: Value, last_keys: bool = False) -> Seq:
    return read_items(m, table, partial(under_key, m), last_keys)


def all_slots(m: Machine, collection: Value) -> Sequence[Seq]:
    """What a copy of a list, a set or a dict starts with."""
    return slots(m, collection) if type_of(collection) in DICTS else [contents(m, collection)]


def has_key(m: Machine, table: Value, key: Value) -> Term:
    under = under_key(m, hashable(m, key))
    if (untyped := heap.identity(resolved(m, table))) is not None:
        return term_of(m.cases(key, lambda option: _read_untyped(m, heap.HAS, untyped, option)))
    return _is_fixed(m, table, key) | any_item(contents(m, table, WRITES), under)


def _read_untyped(m: Machine, function: Function, table: Term, key: Value) -> Value:
    key, now = unmixed(key), heap.state(m, dict)
    if type_of(key) is str:
        return value_of(heap.read(function, now, table, term_of(key)))
    can_be_there = function is heap.CHILD or heap.ODD_KEYS in m.hazards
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
        m.hazards.add(heap.ODD_KEYS)
        heap.forget(m, dict)


def _is_fixed(m: Machine, table: Value, key: Value) -> Term:
    fixed = contents(m, table, FIXED)
    if type(key) is Sym and all(each.op == "const" for each in leaves(key.term)):
        # A key chosen among literals that are all there is plainly there.
        found = (any_item(fixed, under_key(m, value_of(each))) for each in leaves(key.term))
        if all(each is TRUE for each in found):
            return TRUE
    return any_item(fixed, under_key(m, key))


def lookup(m: Machine, table: Value, key: Value) -> Value:
    """The value of a key that is known to be there."""
    if (untyped := heap.identity(resolved(m, table))) is not None:
        return m.cases(key, lambda option: _read_untyped(m, heap.CHILD, untyped, option))
    fixed, _, writes = slots(m, table)
    if any_item(writes, under_key(m, key)) is FALSE:
        return entry_value(last_item(fixed, under_key(m, key)))
    return last_written(
        fixed, under_key(m, key), lambda: entry_value(last_item(writes, under_key(m, key)))
    )


def store(m: Machine, table: Value, key: Value, value: Value) -> None:
    absent = ~has_key(m, table, key)
    if (untyped := heap.identity(resolved(m, table))) is not None:
        m.cases(key, lambda option: _write_untyped(m, untyped, option, value))
        return
    fixed = contents(m, table, FIXED)
    elsewhere = TRUE
    if type(table) is Ref:
        elsewhere = ~_is_fixed(m, table, key)

        def updated(each: Value) -> Value:
            here, (own, old) = under_key(m, key)(each), as_record(each).fields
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
    overwrite(m, table, filtered(later, lambda each: ~same_item(m, each, key)), LATER)
    for slot, entries in ((FIXED, fixed), (WRITES, writes)):
        overwrite(m, table, filtered(entries, lambda each: ~under_key(m, key)(each)), slot)
    note_removal(m, table)


def removals(m: Machine, table: Value) -> Term:
    """A key that is taken out and put back upsets a loop, though the keys look the same."""
    owner = table if type(table) is Ref else site_of(table)
    return term_of(m.read((owner, REMOVALS))) if owner else ZERO


def note_removal(m: Machine, table: Value) -> None:
    if type(table) is Ref:
        m.store[table, REMOVALS] = value_of(removals(m, table) + 1)
