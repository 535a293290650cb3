"""Labels, the places that hold them, and reading and writing those places."""

import ast
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Value = frozenset[Any]  # of labels, places, parts, functions, methods, tools and library names
NOTHING: Value = frozenset()
Kind = Literal["scope", "list", "tuple", "dict", "instance", "class", "answer", "mixed"]

# The cells of a place, besides those of its constant keys and attributes.
ANY = ("any",)  # what may be under any key or index
KEYS = ("keys",)
SHAPE = (
    "shape",
)  # what decides how many items there are. Each such label is in an item's cell too
FACTORY = ("factory",)  # of a defaultdict

INPUT = "input"  # in place of a tool's id, in the label of a parameter of `main`


class GaveUp(Exception):
    """The program is too large or too odd to follow, so anything may flow anywhere."""


class Label(NamedTuple):
    tool: str
    rows: str | None  # the row class that the call asked for
    field: str = ""  # empty for the whole answer
    made_from: bool = True  # or else only decided by it, as a count or a test is


@dataclass(eq=False)
class Place:
    """All the objects that one expression makes in one call of a function, or a call's variables.

    A `mixed` place is what a library function gives when nothing more is known. It holds itself
    and all that the function could reach.
    """

    kind: Kind
    cells: dict[Hashable, Value] = field(default_factory=dict)
    notes: dict[Hashable, Value] = field(default_factory=dict)  # ours: the program reads none
    resume: Callable[[], object] | None = None  # if using it does work, as with a generator
    of: "Place | None" = None  # an instance's class, or the scope around a scope
    names: frozenset[str] = frozenset()  # a scope's variables, or an answer's scalar fields
    label: Label | None = None  # of an answer
    node: ast.AST | None = None  # a class's definition, or that of a scope's function


class Part(NamedTuple):
    """Some part of an answer, and the last key on the way to it."""

    answer: Place
    field: str = ""


def union(values: Iterable[Value]) -> Value:
    return NOTHING.union(*values)


def one(thing: object) -> Value:
    return frozenset([thing])


def labels(value: Value) -> Value:
    return frozenset(each for each in value if type(each) is Label)


def decided(value: Value) -> Value:
    """Its labels, as those of something that it only decides."""
    return frozenset(
        Label(each.tool, each.rows, "", False) if each.made_from else each
        for each in value
        if type(each) is Label
    )


def places(value: Value) -> list[Place]:
    found = (each.answer if type(each) is Part else each for each in value)
    return [each for each in found if type(each) is Place]


def label_of(part: Part) -> Label:
    assert part.answer.label
    return part.answer.label._replace(field=part.field)


def held(place: Place) -> Value:
    """All that is under its keys and indexes."""
    return union(value for key, value in place.cells.items() if key not in (KEYS, FACTORY))


def size_of(value: Value) -> Value:
    """What decides its length, its truth, and which object it is."""
    own = frozenset(label_of(each) for each in value if type(each) is Part)
    return decided(value | own).union(*(each.cells.get(SHAPE, ()) for each in places(value)))


def read(value: Value, key: str | int | None = None) -> Value:
    """What is under this constant key or index, or else under any."""
    found: set[Any] = set()
    for each in value:
        if type(each) is Label:
            found.add(each)
        elif type(each) is Part:
            found.add(each if type(key) is int else Part(each.answer, str(key or "")))
    for place in places(value):
        if type(key) is str or (key is not None and place.kind == "tuple"):
            found.update(place.cells.get(key, ()), place.cells.get(ANY, ()))
        else:
            found.update(held(place))
    return frozenset(found)


class Memory:
    def __init__(self) -> None:
        self.changed, self.steps_left = False, 0
        self._places: dict[Hashable, Place] = {}
        self.node: ast.AST | None = None  # what is being read, and in which call of a function
        self.scope = self.module = Place("scope")

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise GaveUp

    def place(self, kind: Kind, tag: Hashable = None) -> Place:
        """The same one each time that this expression is read in this scope."""
        key = (self.node, self.scope, kind, tag)
        return self._places.get(key) or self._places.setdefault(key, Place(kind))

    def add(self, cells: dict[Hashable, Value], key: Hashable, value: Value) -> Value:
        """Returns all that the cell now has."""
        had = cells.get(key, NOTHING)
        if not value <= had:
            cells[key] = had = had | value
            self.changed = True
        return had

    def mark(self, place: Place, causes: Value) -> None:
        """These may have decided which items it has, or their order."""
        for key in (ANY, SHAPE):
            self.add(place.cells, key, decided(causes))
