"""Checks that a collection has not changed while something goes through it."""

from collections.abc import Callable

from prover.logic import terms
from prover.logic.terms import TRUE, Term, eq
from prover.python import dicts, heap
from prover.python.accessors import as_seq, has_tag, is_untyped, owner_of, site_of, term_of, type_of
from prover.python.comparing import is_view
from prover.python.containers import DICTS, resolved, tracked
from prover.python.machine import Machine
from prover.python.values import ENTRY, REORDERED, SCRAMBLED, Each, Item, Record, Value


def untyped_source(m: Machine, value: Value) -> Term | None:
    if is_untyped(value):
        return term_of(value)
    owner = collection_of(value)
    return None if owner is None else heap.identity(resolved(m, owner))


def collection_of(value: Value) -> Value:
    return value.fields[0] if is_view(value) else value if site_of(value) else None


def stored_state(m: Machine, value: Value) -> list[Value]:
    if (owner := collection_of(value)) is None:
        return []
    slots = [0, 1, 2] if type_of(owner) in DICTS else [0]
    slots += [REORDERED, SCRAMBLED] if type(owner) is Record else []
    return [m.read((owner_of(tracked(m, owner)), slot)) for slot in slots]


def unchanged_check(m: Machine, value: Value, values_too: bool = True) -> Callable[[], None]:
    """A check that the collection is still as it is now, or at least has the same keys."""
    if (thing := untyped_source(m, value)) is not None:
        return _untyped_check(m, thing)
    before, removals = stored_state(m, value), dicts.removals(m, collection_of(value))

    def key(part: Item | Each) -> object:
        if isinstance(part, Item) and has_tag(part.value, ENTRY):
            return part.when, part.value.fields[0]
        return part

    def check() -> None:
        now, intact = stored_state(m, value), dicts.removals(m, collection_of(value)) is removals
        intact &= untyped_source(m, value) is None
        if intact and now == before:
            return
        changed = TRUE
        is_dict = type_of(collection_of(value)) in DICTS
        if intact and is_dict and before[3:] == now[3:] and not values_too:
            pairs = list(zip(map(as_seq, before[:2]), map(as_seq, now[:2]), strict=True))
            if all([*map(key, a.parts)] == [*map(key, b.parts[: len(a.parts)])] for a, b in pairs):
                changed = terms.any_of(~eq(old.length, new.length) for old, new in pairs)
        _forbid_change(m, changed)

    return check


def _untyped_check(m: Machine, thing: Term) -> Callable[[], None]:
    before = heap.states(m)

    def check() -> None:
        for kind, then, now in zip((heap.LIST, heap.DICT), before, heap.states(m), strict=True):
            _forbid_change(m, heap.is_a(thing, kind) & ~eq(then, now))

    return check


def _forbid_change(m: Machine, changed: Term) -> None:
    message = "the collection may change while a loop is going through it"
    m.forbid(changed, "changed-in-loop", message, "Loop over a copy: `list(items)`.")
