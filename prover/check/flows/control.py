"""What decides whether the code being read runs at all."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Literal

from prover.check.flows.memory import (
    ANY,
    NOTHING,
    SHAPE,
    Memory,
    Place,
    Value,
    decided,
    one,
    places,
    union,
)

# A `try` catches errors, or only failed tool calls. The whole run "catches" an exit.
Catches = Literal["errors", "tools", "exit"]
RAISED = "raised"  # in the notes of a `try`: all that its exception may hold
_WRITTEN, _ENTERED = "written", "entered"


class Control(Memory):
    def __init__(self) -> None:
        super().__init__()
        self.tests = NOTHING  # of the `if`s and loops around the code
        # For each loop, function or `try` that the code is in: what may have made it leave early.
        self.escapes: dict[Place, Value] = {}
        self.catchers: list[tuple[Place, Catches]] = []
        self.written: dict[Hashable, Value] = {}  # by layer, what its changing tools were given
        self.running: list[Place] = []

    @property
    def causes(self) -> Value:
        return self.tests.union(*self.escapes.values())

    @property
    def state(self) -> tuple[object, ...]:
        """All but the memory that reading some code depends on, or changes."""
        return self.tests, *self.escapes.items(), *self.catchers, *self.written.items()

    @contextmanager
    def under(self, test: Value) -> Iterator[None]:
        before, self.tests = self.tests, self.tests | decided(test)
        yield
        self.tests = before

    @contextmanager
    def landing(self, target: Place) -> Iterator[None]:
        """Code that can be left early. What comes after it runs either way."""
        is_outermost = target not in self.escapes
        self.escapes.setdefault(target, NOTHING)
        yield
        if is_outermost:
            del self.escapes[target]

    def escape(self, target: Place, test: Value = NOTHING) -> None:
        self.escapes[target] = self.causes | decided(test)

    @contextmanager
    def catching(self, target: Place, what: Catches = "errors") -> Iterator[None]:
        self.catchers.append((target, what))
        yield
        self.catchers.pop()

    @contextmanager
    def diverting(self) -> Iterator[None]:
        """Code that decides where an exception goes, such as a `finally`, concerns them all."""
        before, self.catchers = self.catchers, [(target, "errors") for target, _ in self.catchers]
        yield
        self.catchers = before

    @contextmanager
    def repeating(self, loop: Place) -> Iterator[None]:
        """Code that may run again, after what it did on its last turn."""
        for target in self.escapes:
            self.escapes[target] |= loop.notes.get(target, NOTHING)
        for key, value in loop.notes.items():
            if type(key) is tuple and key[0] == _WRITTEN:
                self.written[key[1]] = self.written.get(key[1], NOTHING) | value
        yield
        for target, value in self.escapes.items():
            self.add(loop.notes, target, value)
        for layer, value in self.written.items():
            self.add(loop.notes, (_WRITTEN, layer), value)

    def raises(self, value: Value, *also: Catches) -> None:
        """An exception may be raised here, which holds this value and depends on it."""
        for target, what in self.catchers:
            if what == "errors" or what in also:
                self.escape(target, value)
                self.add(target.notes, RAISED, value | self.escapes[target])

    @contextmanager
    def guarded(self, owner: Place) -> Iterator[None]:
        """As if in a `try`. What may have been raised is kept in the owner's notes."""
        target = self._places.setdefault((owner, RAISED), Place("scope"))
        with self.landing(target), self.catching(target):
            yield
        self.add(owner.notes, RAISED, target.notes.get(RAISED, NOTHING))

    def run(self, body: Place, work: Callable[[], object]) -> None:
        """Read the body of a function or a generator, unless that is under way already.

        One that calls itself is read as a loop within a `try`, so that the one reading stands for
        all its depths.
        """
        if body in self.running:
            self.add(body.notes, _ENTERED, self.causes | one(_ENTERED))
            self.raises(body.notes.get(RAISED, NOTHING), "tools", "exit")
            return
        self.running.append(body)
        if entered := body.notes.get(_ENTERED):
            with self.under(entered), self.guarded(body), self.repeating(body):
                work()
        else:
            work()
        self.running.pop()

    def store(self, target: Value, key: Hashable, value: Value) -> None:
        """Put a value in each object that `target` may be."""
        causes = self.causes | decided(target)
        for place in places(target):
            self.add(place.cells, key, value | causes)
            self.add(place.cells, SHAPE, causes)

    def disturb(self, target: Value, causes: Value = NOTHING) -> None:
        """Items are taken out of these objects, or moved, because of `causes`."""
        for place in places(target):
            self.mark(place, union([self.causes, target, causes]))

    def listing(self, items: Value, causes: Value = NOTHING, tag: Hashable = None) -> Value:
        """A new list or set."""
        made = self.place("list", tag)
        self.add(made.cells, ANY, items)
        self.mark(made, causes)
        return one(made)

    def tuple_of(self, *items: Value, tag: Hashable = None) -> Value:
        made = self.place("tuple", tag)
        for index, item in enumerate(items):
            self.add(made.cells, index, item)
        return one(made)
