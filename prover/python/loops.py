"""Loops whose number of turns is not known.

The body is evaluated once, for an arbitrary turn. Every symbol made in it is a function of the
turn, so substituting another turn gives that turn's values. After the loop, `turn` is the last.

A variable that the body changes starts the turn as a template: a value made of fresh symbols. A
collection that only grows starts as its contents on entry, plus what each earlier turn added.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NoReturn

from prover.logic.binders import exists, forall, substitution, variable
from prover.logic.terms import FALSE, ZERO, Term, all_of, any_of, between, eq, implies
from prover.python.accessors import as_seq
from prover.python.machine import Machine
from prover.python.merging import identical, items_at, rewrite, transform
from prover.python.sequences import item_at, tabulated
from prover.python.state import PathEnded
from prover.python.templates import Bindings, bind, either, template
from prover.python.trace import Added, Loop, Variable
from prover.python.values import (
    EMPTY,
    MOVED,
    UNKNOWN,
    Each,
    Item,
    Location,
    Record,
    Ref,
    Seq,
    Sym,
    Value,
)

_MOST_PASSES = 10


@dataclass
class _Carried:
    """A location that the loop changes. `entry` is its value before, `head` at a turn's start."""

    entry: Value
    how: Literal["grows", "shrinks", "varies"]
    sample: Value  # the shapes seen so far: of the added items if it grows, or else of the value
    head: Value
    widenings: int = 0
    started: bool = False  # whether a turn has been evaluated from `head`

    def start(self, m: Machine, loop: Loop) -> Value:
        self.started = True
        if self.how == "grows":
            self.added = as_seq(template(m, self.sample, exact=True))
            self.size = loop.symbol("size", int, low=0)
            self.head = as_seq(self.entry) + Seq((self._earlier_turns(loop, self.added),))
        elif self.how == "shrinks":
            self.size, pool = loop.symbol("size", int, low=0), _pool(self.entry)
            place = m.fresh("place", int, variable())
            place.data.know(implies(pool.length > 0, between(0, place, pool.length)))
            left = tabulated(None, self.size, lambda at: item_at(pool, place.data(*m.turns, at)))
            self.head = Seq(left.parts, pool)
        else:
            self.head = template(m, self.sample, exact=False, item_by_item=self.widenings < 3)
        return self.head

    def _earlier_turns(self, loop: Loop, added: Seq) -> Each:
        position = variable(loop.space)
        replace = substitution({loop.turn: position})
        return Each(position, loop.turn, rewrite(added, replace), replace(self.size))

    def finish(self, end: Value, detach: Callable[[Value], Value]) -> bool:
        """Whether `head` can represent this end-of-turn value. If not, widen it for a new pass."""
        self.first: Bindings = {}
        self.next: Bindings = {}
        started, was = self.started, self.how
        if was == "grows" and _extends(head := as_seq(self.head), grown := as_seq(end)):
            self.sample = detach(Seq(grown.parts[len(head.parts) :]))
            return started and bind(self.added, self.sample, self.next)
        if was != "varies" and _pool(end) is _pool(self.entry):
            self.how = "shrinks"
            if was == "shrinks":
                self.first = {self.size: as_seq(self.entry).length}
                self.next = {self.size: as_seq(end).length}
            return was == "shrinks"
        end = detach(end)
        can_fit = was == "varies" and started and bind(self.head, self.entry, self.first)
        if can_fit and bind(self.head, end, self.next):
            return True
        # Track items one by one only while their number stays the same, and for up to 3 passes.
        in_place = type(end) is Seq and len(end.parts) == len(as_seq(self.entry).parts)
        self.widenings += 1 if in_place else 3
        self.how, self.sample = "varies", either([self.head, self.entry, end])
        return False

    def define(self, loop: Loop) -> None:
        if self.how == "grows":
            self._define_growth(loop)
            return
        # A symbol with no binding belongs to an option that was not taken, so any value will do.
        variables = [
            loop.carry(head, self.first.get(head, loop.at(ZERO, head)), self.next.get(head, head))
            for head in {**self.first, **self.next}
        ]
        _know_last_change(loop, variables)

    def _define_growth(self, loop: Loop) -> None:
        completed, sample = loop.live & (loop.turn < loop.last), as_seq(self.sample)
        for symbol, term in self.next.items():
            symbol.data.know(implies(completed, eq(symbol, term)), cost=0.5)
            symbol.data.know(implies(completed, loop.again), cost=1)
            symbol.data.stands_for = None if symbol.sort is bool else term
        for seen, made in zip(self.added.parts, sample.parts, strict=False):
            numbers: Bindings = {}
            if type(seen) is Item and type(made) is Item and bind(seen.value, made.value, numbers):
                loop.added += [
                    Added(symbol, seen.when, term, made.when)
                    for symbol, term in numbers.items()
                    if symbol.sort is int and symbol.args == loop.live.args
                ]
        loop.carry(self.size, ZERO, self.size + sample.length)
        # Now that the real added items are known, use them in place of the template.
        each, added = as_seq(self.head).parts[-1], sample.only_if(loop.again)
        assert isinstance(each, Each)
        vars(each).update(vars(self._earlier_turns(loop, added)))
        any_added = exists(
            loop.space, lambda turn: between(0, turn, loop.turn) & (items_at(each, turn).length > 0)
        )
        self.size.data.know(implies(loop.live, eq(self.size > 0, any_added)), cost=1)


def _pool(contents: Value) -> Seq:
    seq = as_seq(contents)
    return seq.pool or seq


def _extends(head: Seq, end: Seq) -> bool:
    return end.parts[: len(head.parts)] == head.parts


def _know_last_change(loop: Loop, variables: list[Variable]) -> None:
    """Add the fact that the variables hold their entry values, or those of an earlier turn."""
    turn = loop.symbol("changed", int)
    then = substitution({loop.turn: turn})
    changes = loop.again & any_of(~eq(each.head, each.next) for each in variables)
    changed = between(0, turn, loop.turn) & then(changes)
    changed &= all_of(eq(each.head, then(each.next)) for each in variables)
    unchanged = all_of(eq(each.head, each.entry) for each in variables)
    for each in variables:
        each.head.data.know(implies(loop.live, unchanged | changed), cost=1)


def watch_cost(m: Machine) -> Callable[[], bool]:
    """Returns a function that says whether the work since this call is too costly to unroll."""
    loops, written = len(m.finished_loops), m.watch_store()

    def was_costly() -> bool:
        if not m.has_likely_stop:
            return False
        parts = (part for value in written() if type(value) is Seq for part in value.parts)
        return len(m.finished_loops) > loops or any(isinstance(part, Each) for part in parts)

    return was_costly


def induct(
    m: Machine, space: object, body: Callable[[Term], None], count: Term | None = None
) -> NoReturn:
    """Evaluate a loop for an arbitrary turn. Control goes on only through the body's exits."""
    loop, restore, trace = Loop(m.loops, m.path.term, space, count), m.checkpoint(), m.trace
    carried: dict[Location, _Carried] = {}
    m.loops += (loop,)
    try:
        for _ in range(_MOST_PASSES):
            restore()
            m.trace = loop.trace = []
            if _one_pass(m, loop, body, carried):
                break
        else:
            restore()
            m.refuse(
                "a loop that keeps changing the shape of its data", "Keep each variable one type."
            )
    finally:
        m.loops, m.trace = loop.outer, trace
    for each in carried.values():
        each.define(loop)
    went_round = forall(space, lambda t: implies(between(0, t, loop.last), loop.at(t, loop.again)))
    loop.last.data.know(implies(loop.entered, went_round), cost=0.5)
    m.trace.append(loop)
    m.finished_loops.append(loop)
    raise PathEnded


def _one_pass(
    m: Machine, loop: Loop, body: Callable[[Term], None], carried: dict[Location, _Carried]
) -> bool:
    """Evaluate the body once. Returns whether the heads can represent every end of a turn."""
    for location, each in carried.items():
        m.store[location] = each.start(m, loop)
    heads, hazards = dict(m.store), set(m.hazards)
    m.assume(loop.live)
    if not m.attempt(lambda: body(loop.turn)):
        loop.again = FALSE
        return not carried
    loop.again = m.path.term
    for location, value in m.store.items():
        if location[0].born < loop.born and location not in carried:
            entry = heads.get(location, location[0].initial(location[1]))
            if not identical(value, entry):
                grows = type(entry) is Seq and not m.forgets_history
                carried[location] = _Carried(entry, "grows" if grows else "varies", EMPTY, entry)
    detach = _detacher(m, loop)
    fits = [each.finish(m.narrow(m.read(location)), detach) for location, each in carried.items()]
    return all(fits) and hazards == m.hazards


def _detacher(m: Machine, loop: Loop) -> Callable[[Value], Value]:
    """Returns a function that turns objects made in a turn into plain data, one copy per turn.

    A collection becomes a record of an identity and its contents: see `containers`.
    """
    made: dict[Ref, Value] = {}

    def leaf(value: Value) -> Value:
        if isinstance(value, type | Enum) or getattr(value, "born", 0) < loop.born:
            return value
        if type(value) is not Ref:
            return UNKNOWN
        if (moved := m.read((value, MOVED))) is not None:
            return moved if type(moved) is Record else UNKNOWN
        if value not in made:
            contents = tuple(detach(m.read((value, slot))) for slot in range(len(value.contents)))
            made[value] = Record(value.site, (Sym(m.fresh("identity", int)), *contents))
        return made[value]

    def detach(value: Value) -> Value:
        return transform(value, leaf, lambda term: term)

    return detach
