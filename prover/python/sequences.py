"""Operations on contents, whether or not it is known how many items there are."""

from collections.abc import Callable
from dataclasses import replace

from prover.logic.binders import exists, forall, some, space_of, tally, variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    any_of,
    between,
    const,
    eq,
    greatest,
    implies,
    ite,
    least,
)
from prover.python.accessors import samples
from prover.python.merging import choose, items_at
from prover.python.values import EMPTY, UNKNOWN, Each, Item, Seq, Value, seq_of

Predicate = Callable[[Value], Term]
MOST_UNROLLED = 2000


def tabulated(
    space: object, count: Term, item: Callable[[Term], Value], unroll: int = MOST_UNROLLED
) -> Seq:
    """The items at the positions below `count`."""
    if count.op == "const" and count.data <= unroll:
        return seq_of(item(const(position)) for position in range(count.data))
    position = variable(space)
    return Seq((Each(position, greatest(count, ZERO), seq_of([item(position)]), position),))


def is_surely_empty(seq: Seq) -> bool:
    """Whether there is nowhere that an item could come from."""
    return not any(True for _ in samples(seq))


def any_item(seq: Seq, holds: Predicate) -> Term:
    return any_of(
        part.when & (holds(part.value) if isinstance(part, Item) else _any_turn(part, holds))
        for part in seq.parts
    )


def every_item(seq: Seq, holds: Predicate) -> Term:
    return ~any_item(seq, lambda item: ~holds(item))


def _any_turn(each: Each, holds: Predicate) -> Term:
    return exists(space_of(each.position), lambda turn: _at_turn(each, turn, holds))


def _at_turn(each: Each, turn: Term, holds: Predicate) -> Term:
    return between(0, turn, each.count) & any_item(items_at(each, turn), holds)


def last_item(seq: Seq, holds: Predicate) -> Value:
    """The last item that satisfies the predicate, given that some item does."""
    found = None
    for part in seq.parts:
        if isinstance(part, Item):
            here, value = part.when & holds(part.value), part.value
        elif (here := part.when & _any_turn(part, holds)) is not FALSE:
            value = last_item(items_at(part, _last_turn(part, holds)), holds)
        if here is not FALSE:
            found = [choose(here, value, found[0]) if found else value]
    return found[0] if found else UNKNOWN


def _last_turn(each: Each, holds: Predicate) -> Term:
    space = space_of(each.position)

    def is_last(turn: Term) -> Term:
        none_later = forall(
            space, lambda later: implies(later > turn, ~_at_turn(each, later, holds))
        )
        return _at_turn(each, turn, holds) & none_later

    return some(space, _any_turn(each, holds), is_last)


def item_at(seq: Seq, index: Term) -> Value:
    """The item at an index that is known to be in range."""
    if seq.plain and index.op == "const" and 0 <= index.data < len(seq.plain):
        return seq.plain[int(index.data)]
    candidates, start = [], ZERO
    for part in seq.parts:
        end = start + part.size
        if isinstance(part, Each) and is_surely_empty(part.inner):
            start = end
            continue
        here = part.when & (eq(index, start) if isinstance(part, Item) else index < end)
        if here is not FALSE or len(seq.parts) == 1:
            value = part.value if isinstance(part, Item) else _item_within(part, index - start)
            candidates.append((here, value))
        start = end
    found = candidates.pop()[1] if candidates else UNKNOWN
    for here, value in reversed(candidates):
        found = choose(here, value, found)
    return found


def _item_within(each: Each, index: Term) -> Value:
    if each.before is each.position:
        return item_at(items_at(each, index), ZERO)

    def yields_it(turn: Term) -> Term:
        offset = index - each.items_before(turn)
        return between(0, turn, each.count) & between(0, offset, items_at(each, turn).length)

    in_range = between(0, index, each.items_before(each.count))
    turn = some(space_of(each.position), in_range, yields_it)
    return item_at(items_at(each, turn), index - each.items_before(turn))


def mapped(seq: Seq, change: Callable[[Value], Value]) -> Seq:
    parts: list[Item | Each] = []
    for part in seq.parts:
        if isinstance(part, Each):
            parts.append(_renamed(part, lambda inner: mapped(inner, change)))
        else:
            value = change(part.value)
            parts.append(part if value is part.value else Item(value, part.when))
    return Seq(tuple(parts))


def _renamed(each: Each, change: Callable[[Seq], Seq]) -> Each:
    # A new variable, because what `change` brings in may itself range over the old one.
    position = variable(space_of(each.position))
    inner, before = change(items_at(each, position)), each.items_before(position)
    return Each(position, each.count, inner, before, each.when)


def filtered(seq: Seq, keep: Predicate) -> Seq:
    parts: list[Item | Each] = []
    for part in seq.parts:
        if isinstance(part, Each):
            parts.append(counted(_renamed(part, lambda inner: filtered(inner, keep))))
        elif (kept := keep(part.value)) is not FALSE:
            parts.append(part if kept is TRUE else Item(part.value, part.when & kept))
    return Seq(tuple(parts))


def flattened(seq: Seq, inner: Callable[[Value], Seq]) -> Seq:
    """For each item in turn, the items that `inner` gives for it."""
    parts: list[Item | Each] = []
    for part in seq.parts:
        if isinstance(part, Each):
            parts.append(counted(_renamed(part, lambda each: flattened(each, inner))))
        else:
            parts += inner(part.value).only_if(part.when).parts
    return Seq(tuple(parts))


def counted(each: Each) -> Each:
    """With `before` worked out from the items."""
    space = space_of(each.position)
    return replace(
        each, before=tally(space, each.position, lambda turn: items_at(each, turn).length)
    )


def window(seq: Seq, start: Term, stop: Term, space: object) -> Seq:
    """The items from `start` up to `stop`, both within range."""
    if (start is ZERO and stop is seq.length) or is_surely_empty(seq):
        return seq
    if not all(isinstance(part, Item) for part in seq.parts):
        return tabulated(space, stop - start, lambda position: item_at(seq, start + position))
    kept, offset = EMPTY.parts, ZERO
    for part in seq.parts:
        kept += Seq((part,)).only_if(between(start, offset, stop)).parts
        offset += part.size
    return Seq(kept)


def clamp(index: Term, length: Term) -> Term:
    """Where one end of a slice falls."""
    if index.low >= 0:
        return least(index, length)
    from_end = greatest(index + length, ZERO)
    return from_end if index.high < 0 else ite(index < 0, from_end, least(index, length))


def space_within(*seqs: Seq, default: object = None) -> object:
    """The space to give a run of these items."""
    parts = (part for seq in seqs for part in seq.parts if isinstance(part, Each))
    spaces = (space_of(part.position) for part in parts)
    return next((each for each in spaces if each is not None), default)
