"""Reading and changing lists, sets and dicts.

Most are a `Ref`, whose contents are in the store. One that was made on some other turn of a
loop is a record: an identity, and its contents at the end of that turn. What is added to it
later goes in a log kept for its site, and any other change makes the prover forget the
order, or the items, of all the records of that site.

An untyped list or dict has its contents in the `heap`. A collection of the program's that is put
into one *moves* there: what it held is forgotten, and from then on it is untyped too.
"""

from collections import Counter, defaultdict
from enum import Enum

from prover.logic.terms import TRUE, ZERO, Function, Term, eq, greatest, implies, least, magnitude
from prover.python import heap, opaque
from prover.python.accessors import (
    as_record,
    as_seq,
    as_tuple,
    class_of,
    fields_of,
    first_of,
    has_tag,
    is_scalar,
    is_untyped,
    number_of,
    options,
    owner_of,
    real_type,
    samples,
    second_of,
    site_of,
    term_of,
    type_of,
    value_of,
)
from prover.python.machine import Machine
from prover.python.sequences import (
    filtered,
    is_surely_empty,
    item_at,
    mapped,
    space_within,
    tabulated,
)
from prover.python.templates import either, template
from prover.python.values import (
    EMPTY,
    ENTRY,
    MOVED,
    REMOVALS,
    REORDERED,
    SCRAMBLED,
    UNKNOWN,
    Collection,
    Item,
    Record,
    Ref,
    Seq,
    Site,
    Sym,
    Tag,
    Value,
    seq_of,
)

DICTS = (dict, defaultdict, Counter)
SETS = (set, frozenset)


def new(m: Machine, kind: type, *contents: Seq, factory: Value = None) -> Ref:
    slots = 3 if kind in DICTS else 1
    return Ref(Site(m.node, kind, factory), (*contents, *[EMPTY] * (slots - len(contents))))


def new_at(m: Machine, kind: type, positions: tuple[Term, ...], seq: Seq) -> Collection:
    """A collection that differs from one position to the next."""
    made = new(m, kind, seq)
    if not positions:
        return made
    return Record(made.site, (Sym(m.fresh("identity", int, *positions)), *made.contents))


def fixed_copy(kind: type, *contents: Seq) -> Record:
    """A collection that nothing will change, such as an argument that the gate has taken."""
    slots = (*contents, *[EMPTY] * ((3 if kind in DICTS else 1) - len(contents)))
    return Record(Site(None, kind), (Sym(ZERO), *slots))


def new_sequence(m: Machine, kind: type, seq: Seq) -> Value:
    return tuple(seq.plain) if kind is tuple and seq.plain is not None else new(m, kind, seq)


def resolved(m: Machine, value: Value) -> Value:
    """The collection, or the untyped one that it has become."""
    if heap.MOVES not in m.hazards or not site_of(value) or heap.identity(value) is not None:
        return value
    moved = m.narrow(m.read((owner_of(value), MOVED)))
    if moved is not None and heap.identity(moved) is None:
        what = "using a list or dict that may have been put into untyped data"
        m.refuse(what, "Put a copy there, or reach it only through that data.")
    return value if moved is None else moved


def tracked(m: Machine, value: Value) -> Value:
    """A view, a method or an instance can outlast what a loop knows of its collection."""
    if value is UNKNOWN:
        m.refuse(f"using {UNKNOWN.name}", "Use it in the turn of the loop that makes it.")
    return value


def contents(m: Machine, value: Value, slot: int = 0) -> Seq:
    if type(value) is tuple:
        return seq_of(value)
    if not site_of(value):
        return seq_of(as_record(tracked(m, value)).fields)  # a named tuple
    value = resolved(m, value)
    if (untyped := heap.identity(value)) is not None:
        return EMPTY if slot else heap.items(m, untyped, real_type(value))
    seq = _stored(m, value, slot)
    if type(value) is Ref or m.read((owner_of(value), REORDERED)) is None or is_surely_empty(seq):
        return seq
    place = Function("place", int)  # which may differ each time it is read

    def item(at: Term) -> Value:
        index = place(*m.turns, _identity(value), at)
        return item_at(seq, greatest(ZERO, least(index, seq.length - 1)))

    return tabulated(space_within(seq), seq.length, item)


def _identity(record: Value) -> Term:
    return term_of(as_record(record).fields[0])


def _stored(m: Machine, value: Value, slot: int) -> Seq:
    if type(value) is Ref:
        return as_seq(m.read((value, slot)))
    seq = as_seq(as_record(value).fields[1 + slot]) + logged(m, value, slot)
    if m.read((owner_of(value), SCRAMBLED)) is None:
        return seq
    items = (*samples(seq), *_pools(m, value)[slot])
    candidates = Seq(tuple(Item(each, Function("there", bool)()) for each in items))
    return as_seq(template(m, candidates, exact=False, positions=(_identity(value),)))


def logged(m: Machine, record: Value, slot: int) -> Seq:
    log = as_seq(m.read((owner_of(record), slot)))
    own = filtered(log, lambda entry: eq(term_of(first_of(entry)), _identity(record)))
    return mapped(own, second_of)


def extend(m: Machine, value: Value, added: Seq, slot: int = 0) -> None:
    if heap.identity(value := resolved(m, value)) is not None:
        overwrite(m, value, added, slot)
        return
    if type(value) is Record:
        identity = value.fields[0]
        added = mapped(added, lambda item: (identity, item))
    if added.parts:
        location = owner_of(value), slot
        m.store[location] = as_seq(m.read(location)) + added


def append(m: Machine, value: Value, item: Value, when: Term = TRUE, slot: int = 0) -> None:
    extend(m, value, Seq((Item(item),)).only_if(m.settle(when)), slot)


def overwrite(m: Machine, value: Value, seq: Seq, slot: int = 0) -> None:
    if heap.identity(value := resolved(m, value)) is not None:
        release(m, *samples(seq))
        heap.forget(m, real_type(value))
        return
    if type(value) is Ref:
        m.store[value, slot] = seq
        m.overwritten.add(value)
    else:
        pools = _pools(m, value)
        pools[slot] = [either(items)] if (items := [*pools[slot], *samples(seq)]) else []
        m.store[owner_of(value), SCRAMBLED] = tuple(map(tuple, pools))
        removals = owner_of(value), REMOVALS
        m.store[removals] = value_of(term_of(m.read(removals)) + 1)


def _pools(m: Machine, record: Value) -> list[list[Value]]:
    """For each slot, values with the shapes of all that has been written over its site."""
    written = options(m.read((owner_of(record), SCRAMBLED)))
    found = [as_tuple(each) for _, each in written if each is not None]
    return [
        [item for each in found for _, pool in options(each[slot]) for item in as_tuple(pool)]
        for slot in range(len(as_record(record).fields) - 1)
    ]


def inside(m: Machine, value: Value) -> list[Value]:
    """One value for each place in a tuple, record or collection that can hold something."""
    if type(value) is tuple:
        return list(value)
    if site := site_of(value):
        slots = () if heap.identity(value) is not None else range(3 if site.type in DICTS else 1)
        return [each for slot in slots for each in samples(_stored(m, value, slot))]
    return list(value.fields) if type(value) is Record else []


def as_untyped(m: Machine, value: Value) -> Term:
    """Its identity as untyped data, where any part of the program may now change it."""

    def of(option: Value) -> Value:
        if is_untyped(option):
            return option
        release(m, option)
        if type_of(option) in (list, dict):
            is_ref = type(option) is Ref or heap.identity(option) is not None
            known = heap.identity(resolved(m, option)) if is_ref else None
            return Sym(heap.fresh(m, _KINDS[type_of(option)]) if known is None else known)
        if type_of(option) is float and not is_scalar(option):
            made = heap.fresh(m, heap.NOT_FINITE)
        else:
            made = heap.fresh(m, _KINDS.get(type_of(option), heap.OTHER))
        if is_scalar(option):
            made.data.know(_has_value(made, option))
        return Sym(made)

    return term_of(m.cases(value, of))


_KINDS: dict[Tag, int] = {
    type(None): heap.NONE,
    bool: heap.BOOL,
    int: heap.INT,
    float: heap.FLOAT,
    str: heap.STR,
    list: heap.LIST,
    dict: heap.DICT,
}


def _has_value(thing: Term, scalar: Value) -> Term:
    if type_of(scalar) is str:
        return eq(heap.TEXT(thing), term_of(scalar))
    number = number_of(scalar)
    if number.sort is int:
        return eq(heap.WHOLE(thing), number)
    return implies(magnitude(number) <= heap.LARGEST_FLOAT, eq(heap.REAL(thing), number))


def release(m: Machine, *values: Value) -> None:
    """Let these become reachable through untyped data. That holds nothing which can run code."""
    waiting, seen = list(values), set[object]()
    while waiting:
        for guard, option in options(m.narrow(waiting.pop())):
            kind = type_of(option)
            if kind in (list, dict) and heap.identity(option) is None:
                owner = owner_of(option)
                if type(option) is Ref and (owner in seen or m.read((owner, MOVED)) is not None):
                    resolved(m, option)
                    continue
                seen.add(owner)
                _move(m, option)
            elif kind not in (*_KINDS, object, ENTRY):
                _check_plain(m, guard, option)
            waiting += inside(m, option)


def _move(m: Machine, value: Value) -> None:
    kind = real_type(value)
    m.hazards.add(heap.MOVES)
    if kind is dict:
        keys = (each.fields[0] if has_tag(each, ENTRY) else each for each in inside(m, value))
        if any(type_of(option) is not str for key in keys for _, option in options(key)):
            m.hazards.add(heap.ODD_KEYS)
    if type(value) is Ref:
        m.store[value, MOVED] = heap.collection(kind, heap.fresh(m, _KINDS[kind]))
    else:
        m.store[owner_of(value), MOVED] = True  # it cannot be told from the others of its site


def has_members(m: Machine, kind: Tag) -> bool:
    """Whether it is a class to which the program gave methods or constants."""
    return isinstance(kind, type) and any(m.members.get(base) for base in kind.__mro__)


def _check_plain(m: Machine, guard: Term, value: Value) -> None:
    m.hazards.add(heap.RICH)
    kind = class_of(value)
    is_enum = isinstance(value, Enum) and not isinstance(value, str | int)
    is_data = is_enum or kind is tuple or fields_of(value) or kind in opaque.IMMUTABLE
    if not is_data or has_members(m, kind):
        problem = "putting this into untyped data is not supported"
        hint = "Convert it to a string, a number, a list or a plain dict first."
        m.forbid(guard, "not-modelled", problem, hint)
