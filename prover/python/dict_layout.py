"""How a dict's contents are kept, in three slots, and how they are read back.

FIXED holds entries that are updated where they stand. A loop cannot do that to keys that it adds
itself. Those keys go to LATER, and each write to one is logged in WRITES, where the last one
counts.

Reading a dict compares its keys, and comparing two dicts reads them. So the functions here are
given the test of equality, and serve both `comparing` and `dicts`.
"""

from collections.abc import Callable

from prover.logic.terms import FALSE, Term
from prover.python.accessors import as_record
from prover.python.containers import contents, logged
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.sequences import any_item, last_item, mapped
from prover.python.values import ENTRY, Record, Ref, Seq, Value

FIXED, LATER, WRITES = range(3)
KeyTest = Callable[[Value], Callable[[Value], Term]]  # for a key, whether an entry has that key


def entry_value(found: Value) -> Value:
    return found.fields[1] if type(found) is Record else found


def last_written(
    writes: Seq, has_key: Callable[[Value], Term], otherwise: Callable[[], Value]
) -> Value:
    found = any_item(writes, has_key)
    if found is FALSE:
        return otherwise()
    return choose(found, as_record(last_item(writes, has_key)).fields[1], otherwise())


def keys_of(m: Machine, table: Value) -> Seq:
    fixed = mapped(contents(m, table, FIXED), lambda each: as_record(each).fields[0])
    return fixed + contents(m, table, LATER)


def read_slots(m: Machine, table: Value, under: KeyTest) -> tuple[Seq, Seq, Seq]:
    def latest(each: Value) -> Record:
        key, value = as_record(each).fields
        return Record(ENTRY, (key, last_written(writes, under(key), lambda: value)))

    fixed = contents(m, table, FIXED)
    # A dict from another turn is never updated in place, so its fixed entries may be out of date.
    if type(table) is not Ref and (writes := logged(m, table, WRITES)).parts:
        fixed = mapped(fixed, latest)
    return fixed, contents(m, table, LATER), contents(m, table, WRITES)


def read_items(m: Machine, table: Value, under: KeyTest, last_keys: bool = False) -> Seq:
    """With `last_keys`, a key is the one from its last write, which equals the one that is kept."""
    fixed, later, writes = read_slots(m, table, under)

    def pair(key: Value) -> Value:
        found = last_item(writes, under(key))
        return found.fields if last_keys and type(found) is Record else (key, entry_value(found))

    return mapped(fixed, lambda each: as_record(each).fields) + mapped(later, pair)
