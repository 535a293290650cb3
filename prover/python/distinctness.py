"""Tells the solver directly that the items of a set, or the keys of a dict, all differ.

That follows from how they were added, but only by way of every pair of turns that added one.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeGuard

from prover.logic.binders import space_of, variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    any_of,
    between,
    const,
    eq,
    implies,
    indicator,
    ite,
    leaves,
    subterms,
)
from prover.python import heap, opaque
from prover.python.accessors import has_tag, is_untyped, number_of, options, term_of, type_of
from prover.python.comparing import equal
from prover.python.machine import Machine
from prover.python.merging import items_at
from prover.python.sequences import every_item
from prover.python.trace import SetUse
from prover.python.values import UNBOUND, Each, Item, Ref, Seq, Value

_MOST_NAMES = 50
_Locators = dict[tuple[int, int], Function]


def marked(m: Machine, seq: Seq, key: Callable[[Value], Value]) -> Seq:
    """The same items. With each comes the fact that its key gives away where it stands."""
    if all(isinstance(part, Item) for part in seq.parts):
        return seq
    numbers, locators = itertools.count(), _Locators()

    def mark(part: Item | Each, positions: tuple[Term, ...], there: Term) -> Item | Each:
        there &= part.when
        if isinstance(part, Each):
            at = variable(space_of(part.position))
            there &= between(0, at, part.count)
            inner = tuple(mark(each, (*positions, at), there) for each in items_at(part, at).parts)
            return Each(at, part.count, Seq(inner), part.items_before(at), part.when)
        flag, place = m.fresh("listed", bool, *positions), (const(next(numbers)), *positions)
        flag.data.know(implies(there, _determines_place(key(part.value), place, m.turns, locators)))
        flag.data.know(flag)
        flags.append(flag)
        names.update(_names_for(key(part.value), part.when))
        return replace(part, when=part.when & flag) if positions else part

    flags, names = list[Term](), set[str]()
    result = Seq(tuple(mark(part, (), m.path.term) for part in seq.parts))
    if 0 < len(names) <= _MOST_NAMES:  # there cannot be more keys than names for them

        def is_named(item: Value) -> Term:
            return any_of(equal(m, key(item), name) for name in sorted(names))

        few = implies(m.path.term & every_item(seq, is_named), seq.length <= len(names))
        for flag in flags:
            flag.data.know(few)
    return result


def _is_kept_across_turns(owner: Value, m: Machine) -> TypeGuard[Ref]:
    return type(owner) is Ref and bool(m.loops) and owner.born < m.loops[-1].born


def noting_test(m: Machine, owner: Value, found: Term) -> Term:
    """The same answer to `in`. That an item is not there brings the facts of `know_first_adds`."""
    if found.op == "const" or not _is_kept_across_turns(owner, m):
        return found
    flag = m.fresh("tested", bool)
    flag.data.know(flag)
    m.set_uses.append(SetUse(owner, m.loops, flag))
    return found | ~flag


def note_add(m: Machine, owner: Value, key: Value, is_new: Term) -> None:
    if _is_kept_across_turns(owner, m):
        m.set_uses.append(SetUse(owner, m.loops, m.path.term & is_new, key))


def know_first_adds(m: Machine) -> None:
    """If a set never loses an item, only one turn can find a key missing from it and add it."""
    tests = [each for each in m.set_uses if each.key is UNBOUND]
    locators: dict[Ref, _Locators] = defaultdict(dict)
    for number, add in enumerate(m.set_uses):
        flags = [each.when for each in tests if (each.owner, each.loops) == (add.owner, add.loops)]
        if add.key is UNBOUND or add.owner in m.overwritten or not flags:
            continue
        outer = [loop.turn for loop in add.loops if loop.born < add.owner.born]
        place = (const(number), *(loop.turn for loop in add.loops[len(outer) :]))
        found = _determines_place(add.key, place, outer, locators[add.owner])
        for flag in flags:
            flag.data.know(implies(add.when, found))


def _determines_place(
    key: Value, place: Sequence[Term], turns: Sequence[Term], locators: _Locators
) -> Term:
    """That on these turns, the place is a function of the key."""
    facts = []
    for guard, option in options(key):
        is_plain, code = _code(option)
        for n, each in enumerate(place):
            locator = locators.setdefault((len(code), n), Function("place", int))
            facts.append(implies(guard & is_plain, eq(locator(*turns, *code), each)))
    return all_of(facts)


def _names_for(key: Value, when: Term) -> Iterator[str]:
    """The literals that the key is chosen from, or compared with before it is added."""
    for _, option in options(key):
        if type_of(option) in (str, object):
            own = leaves(heap.TEXT(option.term) if is_untyped(option) else term_of(option))
            tests = (each.args for each in subterms([when]) if each.op == "eq")
            for each in (*own, *(second for first, second in tests if first in own)):
                yield from [each.data] * (each.op == "const")


def _code(key: Value) -> tuple[Term, list[Term]]:
    """Whether the key is of the simplest types, and if so terms that only an equal key shares."""
    kind, nothing = type_of(key), const("")
    if type(key) is tuple:
        parts = [_code(each) for each in key]
        codes = [term for _, code in parts for term in code]
        return all_of(plain for plain, _ in parts), [const(-len(key) - 1), nothing, ZERO, *codes]
    if is_untyped(key):
        is_text = heap.is_a(key.term, heap.STR)
        text = ite(is_text, heap.TEXT(key.term), nothing)
        whole = ite(is_text, ZERO, heap.WHOLE(key.term))
        return is_text | heap.is_a(key.term, *heap.WHOLE_KINDS), [indicator(is_text), text, whole]
    if kind is str:
        return TRUE, [const(1), term_of(key), ZERO]
    if kind in (int, bool, date):
        number = opaque.parts(key)[0] if has_tag(key, date) else number_of(key)
        return TRUE, [const(2 * (kind is date)), nothing, number]
    return FALSE, [ZERO, nothing, ZERO]
