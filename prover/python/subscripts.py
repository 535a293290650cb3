"""Indexing and slicing."""

import operator
import re
from collections import Counter, defaultdict

from prover.logic import text
from prover.logic.terms import ZERO, Term, between, eq, greatest, ite
from prover.python import dicts, strings
from prover.python.comparing import describe, hashable
from prover.python.containers import DICTS, contents, new_sequence, overwrite
from prover.python.iteration import items_of, shuffled
from prover.python.machine import Machine
from prover.python.native import NotKnown, check_types, fold, native
from prover.python.operators import as_annotation, is_annotation
from prover.python.sequences import clamp, item_at, space_within, window
from prover.python.values import (
    Method,
    Record,
    Ref,
    Seq,
    Value,
    choose,
    number_of,
    seq_of,
    site_of,
    term_of,
    type_of,
    value_of,
)


def get_item(m: Machine, owner: Value, key: Value) -> Value:
    return m.cases(owner, lambda one: _get_item(m, one, key))


def _get_item(m: Machine, owner: Value, key: Value) -> Value:
    kind = type_of(owner)
    if kind in DICTS:
        present = dicts.has_key(m, owner, key)
        if kind is dict or (kind is defaultdict and site_of(owner).factory is None):  # type: ignore[union-attr]
            m.raise_if(
                ~present, KeyError, "the key may be missing", "Use `.get`, or test with `in`."
            )
            return dicts.lookup(m, owner, key)
        return m.branch(
            present, lambda: dicts.lookup(m, owner, key), lambda: _missing(m, owner, key)
        )
    if isinstance(kind, re.Pattern):
        return m.call(Record(Method("group"), (owner,)), [key], {})
    if owner is not None and type(owner) is not tuple and is_annotation(owner):
        return as_annotation(m, operator.getitem, owner, _annotation(m, key))
    if type_of(key) is not int:
        check_types(m, operator.getitem, owner, key)
    if kind not in (str, list, tuple):
        check_types(m, iter, owner)
        m.refuse(f"indexing {describe(owner)}", "Check the type first.")
    if type_of(key) is slice:
        return m.each_case(list(key.fields), lambda *ends: _slice(m, owner, *ends))
    if kind is str:
        whole = term_of(owner)
        return value_of(strings.character(whole, position(m, key, text.length(whole))))
    seq = contents(m, owner)
    return item_at(seq, position(m, key, seq.length))


def _annotation(m: Machine, key: Value) -> object:
    if type_of(key) in (tuple, list) and (parts := contents(m, key).plain) is not None:
        return type_of(key)(_annotation(m, part) for part in parts)
    if not (is_annotation(key) or type(key) in (str, int, bool)):
        m.refuse(f"{describe(key)} in a type")
    return key


def _missing(m: Machine, table: Value, key: Value) -> Value:
    if type_of(table) is Counter:
        return 0
    value = m.call(site_of(table).factory, [], {})  # type: ignore[union-attr]
    dicts.store(m, table, key, value)
    return value


def whole_number(m: Machine, value: Value) -> Term:
    def of(one: Value) -> Value:
        if type_of(one) not in (int, bool):
            m.refuse(f"{describe(one)} in place of a whole number", "Check the type first.")
        return value_of(number_of(one))

    return term_of(m.cases(value, of))


def position(m: Machine, key: Value, length: Term) -> Term:
    index = whole_number(m, key)
    hint = "Check the length first."
    m.raise_if(~between(-length, index, length), IndexError, "the index may be out of range", hint)
    return ite(index < 0, index + length, index)


def _ends(m: Machine, start: Value, stop: Value, length: Term) -> tuple[Term, Term]:
    first = ZERO if start is None else clamp(whole_number(m, start), length)
    return first, length if stop is None else greatest(first, clamp(whole_number(m, stop), length))


def _slice(m: Machine, owner: Value, start: Value, stop: Value, step: Value) -> Value:
    kind = type_of(owner)
    seq = None if kind is str else contents(m, owner)
    try:
        known = slice(*(native(m, end) for end in (start, stop, step)))
        if type(owner) is str:
            return fold(m, operator.getitem, owner, known)
        if seq and seq.plain is not None:
            places = fold(m, lambda: tuple(range(len(seq.parts))[known]))
            return new_sequence(m, kind, Seq(tuple(seq.parts[place] for place in places)))
    except NotKnown:
        pass
    if seq and (start, stop) == (None, None) and type(step) is int and step == -1:
        return new_sequence(m, kind, shuffled(m, seq, backwards=True))
    if step is not None and not (type(step) is int and step == 1):
        m.refuse("a slice with a step, on this value", "Use a comprehension with `enumerate`.")
    if seq is None:
        whole = term_of(owner)
        return value_of(strings.substring(whole, *_ends(m, start, stop, text.length(whole))))
    return new_sequence(m, kind, window(seq, *_ends(m, start, stop, seq.length), space_within(seq)))


def splice(m: Machine, items: Value, start: Term, stop: Term, middle: Seq) -> None:
    seq = contents(m, items)
    space = space_within(seq)
    kept = window(seq, ZERO, start, space) + middle + window(seq, stop, seq.length, space)
    overwrite(m, items, Seq(kept.parts, None if middle.parts else seq.pool or seq))


def set_item(m: Machine, owner: Value, key: Value, value: Value) -> None:
    def of(one: Value) -> None:
        if type_of(one) in DICTS:
            dicts.store(m, one, key, value)
        elif type_of(one) is not list:
            m.refuse(f"assigning into {describe(one)}", "Use a list or a dict.")
        elif type_of(key) is slice:
            before, middle = contents(m, one), items_of(m, value)
            if type(one) is Ref and contents(m, one) is not before:
                m.refuse("filling a slice from what changes the list", "Make it a list first.")
            _replace_slice(m, one, key, middle)
        else:
            seq = contents(m, one)
            at = position(m, key, seq.length)
            if seq.plain is None:
                splice(m, one, at, at + 1, seq_of([value]))
            else:
                changed = (choose(eq(at, ZERO + n), value, old) for n, old in enumerate(seq.plain))
                overwrite(m, one, seq_of(changed))

    m.cases(owner, of)


def delete_item(m: Machine, owner: Value, key: Value) -> None:
    def of(one: Value) -> None:
        if type_of(one) in DICTS:
            if type_of(one) is not Counter:
                hint = "Test with `in` first."
                m.raise_if(~dicts.has_key(m, one, key), KeyError, "the key may be missing", hint)
            dicts.remove(m, one, hashable(m, key))
        elif type_of(one) is not list:
            m.refuse(f"deleting from {describe(one)}", "Use a list or a dict.")
        elif type_of(key) is slice:
            _replace_slice(m, one, key, Seq())
        else:
            at = position(m, key, contents(m, one).length)
            splice(m, one, at, at + 1, Seq())

    m.cases(owner, of)


def _replace_slice(m: Machine, items: Value, key: Record, middle: Seq) -> None:
    start, stop, step = key.fields
    if step is not None:
        m.refuse("changing a slice with a step")
    splice(m, items, *_ends(m, start, stop, contents(m, items).length), middle)
