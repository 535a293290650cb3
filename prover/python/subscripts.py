"""Indexing and slicing."""

import operator
import re
from collections import Counter, defaultdict, deque
from enum import EnumType

from prover.logic import text
from prover.logic.binders import forall
from prover.logic.terms import ZERO, Term, between, const, eq, floor_div, greatest, implies, ite
from prover.python import dicts, heap, opaque, strings, untyped
from prover.python.accessors import (
    has_tag,
    is_untyped,
    number_of,
    owner_of,
    real_type,
    term_of,
    type_of,
    unmixed,
    value_of,
)
from prover.python.comparing import describe, hashable
from prover.python.containers import DICTS, contents, new_sequence, overwrite, resolved
from prover.python.instances import member_names
from prover.python.iteration import items_of, shuffled
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import NotKnown, check_types, fold, native
from prover.python.operators import as_annotation, is_annotation
from prover.python.sequences import clamp, item_at, space_within, tabulated, window
from prover.python.values import Method, Record, Ref, Seq, Sym, Value, seq_of


def get_item(m: Machine, owner: Value, key: Value) -> Value:
    return m.cases(owner, lambda option: _get_item(m, option, key))


def _get_item(m: Machine, owner: Value, key: Value) -> Value:
    if isinstance(owner, EnumType):
        owner = member_names(m, owner)
    kind = type_of(owner := unmixed(owner))
    if is_untyped(owner):
        return m.cases(key, lambda option: _untyped_item(m, owner, unmixed(option)))
    if kind in DICTS:
        present = dicts.has_key(m, owner, key)
        if heap.identity(resolved(m, owner)) is not None:
            m.expect(present, KeyError, "the key may be missing")
            return dicts.lookup(m, owner, key)
        if kind is dict or (kind is defaultdict and _factory(owner) is None):
            m.raise_if(~present, KeyError, "the key may be missing")
            return dicts.lookup(m, owner, key)
        return m.branch(
            present, lambda: dicts.lookup(m, owner, key), lambda: _missing(m, owner, key)
        )
    if isinstance(kind, re.Pattern) or kind is re.Match:
        return m.call(Record(Method("group", re.Match), (owner,)), [key], {})
    if owner is not None and type(owner) is not tuple and is_annotation(owner):
        return as_annotation(m, operator.getitem, owner, _annotation(m, key))
    if kind is bytes:
        m.may_raise("the index may not suit the bytes")
        return m.cases(key, lambda option: _part_of_bytes(m, option))
    if type_of(key) is not int:
        check_types(m, operator.getitem, owner, key)
    if kind not in (str, list, tuple) and not (kind is deque and type_of(key) in (int, bool)):
        check_types(m, operator.getitem, owner, 0)
        m.refuse(f"indexing {describe(owner)}", "Check the type first.")
    if has_tag(key, slice):
        return m.each_case(list(key.fields), lambda *ends: _slice(m, owner, *ends))
    if kind is str:
        whole = term_of(owner)
        return value_of(strings.character(whole, position(m, key, text.length(whole))))
    seq = contents(m, owner)
    return item_at(seq, position(m, key, seq.length))


def _part_of_bytes(m: Machine, key: Value) -> Value:
    is_slice = type_of(key) is slice
    return opaque.some(bytes, m.fresh) if is_slice else Sym(m.fresh("byte", int, low=0, high=255))


def _untyped_item(m: Machine, owner: Sym, key: Value) -> Value:
    thing = owner.term
    if type_of(key) is str:
        return _get_item(m, untyped.expected(m, owner, dict), key)
    if has_tag(key, slice):
        return m.each_case(list(key.fields), lambda *ends: _untyped_slice(m, thing, *ends))
    is_list, found = m.settle(heap.is_a(thing, heap.LIST)), heap.anything(m).term
    if type_of(key) in (int, bool):
        index, size = number_of(key), heap.size(m, thing, list)
        m.expect(
            ~is_list | between(-size, index, size), IndexError, "the index may be out of range"
        )
        m.may_raise("the data may not be a list", when=~is_list)
        if m.hazards.isdisjoint((heap.RICH, heap.ODD_KEYS)):  # then only a string has an index
            found.data.know(heap.is_a(found, heap.STR))
        at = ite(index < 0, index + size, index)
        return Sym(ite(is_list, heap.item(m, thing, at, list), found))
    m.may_raise("the data may not have this key or index")
    if is_untyped(key):
        is_key = heap.is_a(thing, heap.DICT) & heap.is_a(key.term, heap.STR)
        child = heap.read(heap.CHILD, heap.state(m, dict), thing, heap.TEXT(key.term))
        found = ite(is_key, child, found)
    return Sym(found)


def _untyped_slice(m: Machine, thing: Term, start: Value, stop: Value, step: Value) -> Value:
    """A new list, a string or a tuple: whichever the data is, with no need to ask which."""
    for kind in (list, str):
        if not is_untyped(known := untyped.opened(m, Sym(thing), kind)) and type_of(known) is kind:
            return _slice(m, known, start, stop, step)
    is_list, is_text = heap.is_a(thing, heap.LIST), heap.is_a(thing, heap.STR)
    m.may_raise("the data may not be a list or a string", when=~(is_list | is_text))
    result = heap.anything(m).term
    result.data.know(eq(heap.KIND(result), heap.KIND(thing)))
    if step is not None:
        m.may_raise("the step may not suit a slice")
        return Sym(result)
    first, last = _ends(m, start, stop, heap.size(m, thing, list))
    result.data.know(implies(~is_text, eq(heap.size(m, result, list), last - first)))

    def is_copied(at: Term) -> Term:
        own, original = heap.item(m, result, at, list), heap.item(m, thing, first + at, list)
        is_item = (is_list & between(0, at, last - first)) | heap.is_a(own, heap.DICT)
        return implies(is_item, eq(own, original))

    result.data.know(forall(heap.space_of(result), is_copied))
    whole = heap.TEXT(thing)
    begin, end = _ends(m, start, stop, text.length(whole))
    part = strings.substring(whole, begin, end)
    if (most := max((last - first).high, (end - begin).high)) < heap.MOST_ITEMS // 2:
        heap.longest()[result, heap.state(m, list)] = max(int(most), 0)
    result.data.know(implies(is_text, eq(heap.TEXT(result), part)))
    m.assume(~heap.is_a(thing, heap.DICT))
    return Sym(result)


def _annotation(m: Machine, key: Value) -> object:
    if type_of(key) in (tuple, list) and (parts := contents(m, key).plain) is not None:
        return real_type(key)(_annotation(m, part) for part in parts)
    if not (is_annotation(key) or type(key) in (str, int, bool)):
        m.refuse(f"{describe(key)} in a type")
    return key


def _factory(table: Value) -> Value:
    owner = owner_of(table)
    return (owner.site if type(owner) is Ref else owner).factory


def _missing(m: Machine, table: Value, key: Value) -> Value:
    if type_of(table) is Counter:
        return 0
    value = m.call(_factory(table), [], {})
    dicts.store(m, table, key, value)
    return value


def whole_number(m: Machine, value: Value) -> Term:
    def of(option: Value) -> Value:
        if type_of(option := untyped.expected(m, unmixed(option), int)) not in (int, bool):
            check_types(m, operator.index, option)
            m.refuse(f"{describe(option)} in place of a whole number", "Check the type first.")
        return value_of(number_of(option))

    return term_of(m.cases(value, of))


def position(m: Machine, key: Value, length: Term) -> Term:
    index = whole_number(m, key)
    m.raise_if(~between(-length, index, length), IndexError, "the index may be out of range")
    return ite(index < 0, index + length, index)


def _ends(m: Machine, start: Value, stop: Value, length: Term) -> tuple[Term, Term]:
    def end(value: Value, otherwise: Term) -> Term:
        def of(option: Value) -> Value:
            return value_of(otherwise if option is None else clamp(whole_number(m, option), length))

        return term_of(m.cases(untyped.opened(m, value, None), of))

    first = end(start, ZERO)
    return first, length if stop is None else greatest(first, end(stop, length))


def _slice(m: Machine, owner: Value, start: Value, stop: Value, step: Value) -> Value:
    kind = real_type(owner)
    seq = None if kind is str else contents(m, owner)
    try:
        known = slice(*(native(m, end) for end in (start, stop, step)))
        if type(owner) is str:
            return fold(m, operator.getitem, owner, known)
        if seq and seq.plain is not None:
            fold(m, lambda: len(range(len(seq.parts))[known]))  # raises if the ends do not suit
            return new_sequence(m, kind, Seq(seq.parts[known]))
    except NotKnown:
        pass
    if seq and (start, stop) == (None, None) and type(step) is int and step == -1:
        return new_sequence(m, kind, shuffled(m, seq, backwards=True))
    if step is not None and not (type(step) is int and step == 1):
        return _stepped(m, owner, start, stop, step)
    if seq is None:
        whole = term_of(owner)
        return value_of(strings.substring(whole, *_ends(m, start, stop, text.length(whole))))
    return new_sequence(m, kind, window(seq, *_ends(m, start, stop, seq.length), space_within(seq)))


def _stepped(m: Machine, owner: Value, start: Value, stop: Value, step: Value) -> Value:
    if type_of(owner) is str:
        m.may_raise("the step may not suit a slice")
        return Sym(m.fresh("text", str))
    if type(step) is not int or step <= 0:
        m.refuse("a slice with this step", "Use a comprehension with `enumerate`.")
    seq = contents(m, owner)
    first, last = _ends(m, start, stop, seq.length)
    count = floor_div(last - first + (step - 1), const(step))
    picked = tabulated(space_within(seq), count, lambda at: item_at(seq, first + at * step))
    return new_sequence(m, real_type(owner), picked)


def splice(m: Machine, items: Value, start: Term, stop: Term, middle: Seq) -> None:
    seq = contents(m, items)
    space = space_within(seq)
    kept = window(seq, ZERO, start, space) + middle + window(seq, stop, seq.length, space)
    overwrite(m, items, Seq(kept.parts, None if middle.parts else seq.pool or seq))


def set_item(m: Machine, owner: Value, key: Value, value: Value) -> None:
    def of(option: Value) -> None:
        if type_of(option) in DICTS:
            dicts.store(m, option, key, value)
        elif is_untyped(option):
            m.cases(_changeable(m, option, key), of)
        elif type_of(option) is not list:
            check_types(m, operator.setitem, option, 0, 0)
            m.refuse(f"assigning into {describe(option)}", "Use a list or a dict.")
        elif has_tag(key, slice):
            _span(m, option, key)  # which may raise before any item is taken
            before, middle = contents(m, option), items_of(m, value)
            if type(option) is Ref and contents(m, option) is not before:
                m.refuse("filling a slice from what changes the list", "Make it a list first.")
            splice(m, option, *_span(m, option, key), middle)
        else:
            seq = contents(m, option)
            at = position(m, key, seq.length)
            if seq.plain is None:
                splice(m, option, at, at + 1, seq_of([value]))
            else:
                changed = (choose(eq(at, ZERO + n), value, old) for n, old in enumerate(seq.plain))
                overwrite(m, option, seq_of(changed))

    m.cases(owner, of)


def _changeable(m: Machine, owner: Sym, key: Value) -> Value:
    return untyped.expected(m, owner, dict, *[list] * (type_of(key) is not str))


def delete_item(m: Machine, owner: Value, key: Value) -> None:
    def of(option: Value) -> None:
        if type_of(option) in DICTS:
            if type_of(option) is not Counter:
                m.raise_if(~dicts.has_key(m, option, key), KeyError, "the key may be missing")
            dicts.remove(m, option, hashable(m, key))
        elif is_untyped(option):
            m.cases(_changeable(m, option, key), of)
        elif type_of(option) is not list:
            check_types(m, operator.delitem, option, 0)
            m.refuse(f"deleting from {describe(option)}", "Use a list or a dict.")
        elif has_tag(key, slice):
            splice(m, option, *_span(m, option, key), Seq())
        else:
            at = position(m, key, contents(m, option).length)
            splice(m, option, at, at + 1, Seq())

    m.cases(owner, of)


def _span(m: Machine, items: Value, key: Record) -> tuple[Term, Term]:
    start, stop, step = key.fields
    if step is not None:
        m.refuse("changing a slice with a step")
    return _ends(m, start, stop, contents(m, items).length)
