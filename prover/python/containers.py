"""Reading and changing lists, sets and dicts.

Most are a `Ref`, whose contents are in the store. One that was made on some other turn of a
loop is a record: an identity, and its contents at the end of that turn. What is added to it
later goes in a log kept for its site, and so it can grow but not change in any other way.
"""

from collections import Counter, defaultdict

from prover.logic.terms import TRUE, Term, eq
from prover.python.machine import Machine
from prover.python.sequences import filtered, mapped
from prover.python.values import EMPTY, Item, Record, Ref, Seq, Site, Sym, Value, seq_of

DICTS = (dict, defaultdict, Counter)
SETS = (set, frozenset)


def new(m: Machine, kind: type, *contents: Seq, factory: Value = None) -> Ref:
    slots = 3 if kind in DICTS else 1
    return Ref(Site(m.node, kind, factory), (*contents, *[EMPTY] * (slots - len(contents))))


def new_at(m: Machine, kind: type, positions: tuple[Term, ...], seq: Seq) -> Value:
    """A collection that differs from one position to the next."""
    made = new(m, kind, seq)
    if not positions:
        return made
    return Record(made.site, (Sym(m.fresh("identity", int, *positions)), *made.contents))


def new_sequence(m: Machine, kind: type, seq: Seq) -> Value:
    return tuple(seq.plain) if kind is tuple and seq.plain is not None else new(m, kind, seq)


def contents(m: Machine, value: Value, slot: int = 0) -> Seq:
    if type(value) is tuple:
        return seq_of(value)
    if type(value) is Ref:
        seq: Seq = m.read((value, slot))
        return seq
    base: Seq = value.fields[1 + slot]
    return base + logged(m, value, slot)


def logged(m: Machine, record: Record, slot: int) -> Seq:
    own = filtered(m.read((record.tag, slot)), lambda e: eq(e[0].term, record.fields[0].term))
    return mapped(own, lambda entry: entry[1])


def extend(m: Machine, value: Value, added: Seq, slot: int = 0) -> None:
    if type(value) is Record:
        identity = value.fields[0]
        value, added = value.tag, mapped(added, lambda item: (identity, item))
    if added.parts:
        m.store[value, slot] = m.read((value, slot)) + added


def append(m: Machine, value: Value, item: Value, when: Term = TRUE, slot: int = 0) -> None:
    extend(m, value, Seq((Item(item),)).only_if(m.settle(when)), slot)


def overwrite(m: Machine, value: Value, seq: Seq, slot: int = 0) -> None:
    if type(value) is not Ref:
        m.refuse(
            "changing a collection that was made on another turn of a loop",
            "Add to it, or build a new one, as with `sorted(items)` for `items.sort()`.",
        )
    m.store[value, slot] = seq
