"""Calling the program's own functions and classes, and tools. Looking through a value."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._types.kinds import Kind, kind_of
from clauz3._types.rows import is_schema
from prover.check.flows.control import Control
from prover.check.flows.memory import (
    ANY,
    FACTORY,
    KEYS,
    NOTHING,
    SHAPE,
    Label,
    Part,
    Place,
    Value,
    decided,
    held,
    label_of,
    labels,
    one,
    places,
    read,
    size_of,
    union,
)

RESULT, _CALL = "result", "call"  # in the notes of a call's scope
_HOLDERS = ("list", "dict", "object", "row")


class Function(NamedTuple):
    node: ast.FunctionDef | ast.Lambda
    scope: Place  # where it was defined
    binding: str = ""  # "property", "staticmethod" or "classmethod"
    receiver: Place | None = None  # of a bound method


@dataclass
class Arguments:
    positional: list[Value] = field(default_factory=list)
    named: dict[str, Value] = field(default_factory=dict)
    rest: Value | None = None  # may be any further argument, as after `*`
    mapping: Value | None = None  # given with `**`

    @property
    def are_known(self) -> bool:
        return self.rest is None and self.mapping is None

    @property
    def all(self) -> Value:
        spread = (self.rest or NOTHING, self.mapping or NOTHING)
        return union([*self.positional, *self.named.values(), *spread])

    def given(self, name: str, position: int | None) -> tuple[Value, bool]:
        """What a parameter may get, and whether it certainly gets something."""
        if position is not None and position < len(self.positional):
            return self.positional[position], True
        if name in self.named:
            return self.named[name], True
        return (self.rest or NOTHING) | read(self.mapping or NOTHING, name), False


class Functions(Control, ABC):
    def __init__(self, catalogue: Catalogue, words: Collection[str | None]) -> None:
        """`words` are all the names in the program. What it never names, it cannot use."""
        super().__init__()
        self.catalogue, self.words = catalogue, words
        self.sinks: dict[Hashable, Value] = {}  # by tool id and argument. None is the call itself
        self._calls: dict[Hashable, Place] = {}  # the scopes of the calls that are under way

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def enter(self, function: Function, scope: Place) -> Value:
        """Read a function's body, once its parameters are set. Gives what a call of it gives."""

    def call_function(self, function: Function, arguments: Arguments) -> Value:
        key = (self.node, function.node, function.scope)
        scope = self._calls.get(key) or self.place("scope", key)
        scope.of, scope.node = function.scope, function.node
        if function.receiver:
            positional = [one(function.receiver), *arguments.positional]
            arguments = Arguments(positional, arguments.named, arguments.rest, arguments.mapping)
        self._bind(function, scope, arguments)
        scope.notes[_CALL] = one(key)
        return self.enter(function, scope)

    def within(self, scope: Place, work: Callable[[], object]) -> None:
        """Read code in a call's scope. A call from the same place inside it shares that scope."""
        [key] = scope.notes.get(_CALL, [scope])
        is_first, outer = key not in self._calls, (self.node, self.scope)
        self._calls.setdefault(key, scope)
        self.scope = scope
        self.run(scope, work)
        self.node, self.scope = outer
        if is_first:
            del self._calls[key]

    def _bind(self, function: Function, scope: Place, arguments: Arguments) -> None:
        own = function.node.args
        in_order = [each.arg for each in own.posonlyargs + own.args]
        for name in [*in_order, *(each.arg for each in own.kwonlyargs)]:
            value, is_sure = arguments.given(
                name, in_order.index(name) if name in in_order else None
            )
            default = function.scope.notes.get((function.node, name), NOTHING)
            self.add(
                scope.cells, name, value if is_sure and not own.posonlyargs else value | default
            )
        spread = arguments.rest or NOTHING
        if own.vararg:
            extra = union(arguments.positional[len(in_order) :]) | spread
            self.add(scope.cells, own.vararg.arg, self.listing(extra, spread, scope))
        if own.kwarg:
            extra_names = self.place("dict", scope)
            mapping = arguments.mapping or NOTHING
            for name, value in arguments.named.items():
                self.add(extra_names.cells, name, value)
            self.add(extra_names.cells, ANY, read(mapping) | spread)
            self.add(extra_names.cells, KEYS, self.items(mapping) | spread)
            self.mark(extra_names, size_of(mapping) | spread)
            self.add(scope.cells, own.kwarg.arg, one(extra_names))

    def construct(self, made_by: Place, arguments: Arguments) -> Value:
        definition = made_by.node
        assert isinstance(definition, ast.ClassDef)
        made = self.place("instance", made_by)
        made.of = made_by
        if "__init__" in made_by.cells:
            self.call(self.member(made, "__init__"), arguments)
        # A dataclass, a named tuple or an exception keeps its arguments.
        if "__init__" not in made_by.cells or definition.decorator_list:
            fields = [each for each in definition.body if isinstance(each, ast.AnnAssign)]
            names = [ast.unparse(each.target) for each in fields]
            for position, name in enumerate(names):
                self.add(made.cells, name, arguments.given(name, position)[0])
                self.add(made.cells, name, self._default(made_by.cells.get(name, NOTHING)))
            has_options = any(isinstance(each.value, ast.Call) for each in fields)
            if has_options or "TypedDict" in self.words or not (fields and arguments.are_known):
                self.add(made.cells, ANY, self.mixture(arguments.all))
            for name, value in arguments.named.items():
                self.add(made.cells, name, value)
        self.call(self.member(made, "__post_init__"), Arguments())
        if definition.bases:  # an enum gives one of its members
            return one(made) | self.members(made_by) | decided(self.labels_in(arguments.all))
        return one(made)

    def _default(self, declared: Value) -> Value:
        """`field(default_factory=f)` is a mixed place that holds `f`."""
        fields = frozenset(each for each in places(declared) if each.kind == "mixed")
        return declared | (self.call(fields, Arguments()) if fields else NOTHING)

    def members(self, owner: Place) -> Value:
        """One instance that stands for all the members, in case the class is an enum."""
        if not (isinstance(owner.node, ast.ClassDef) and owner.node.bases):
            return NOTHING
        member = self._places.setdefault((owner, "members"), Place("instance", of=owner))
        self.add(member.cells, ANY, frozenset(e for e in held(owner) if type(e) is not Function))
        return one(member)

    def member(self, place: Place, name: str) -> Value:
        """An attribute that comes from a class, read from that class or from an instance."""
        owner = place if place.kind == "class" else place.of
        found: set[Any] = set()
        for each in owner.cells.get(name, ()) if owner else ():
            if type(each) is not Function:
                found.add(each)
            elif each.binding == "classmethod":
                found.add(each._replace(receiver=owner))
            elif each.binding == "staticmethod" or place is owner or each.receiver:
                found.add(each)
            elif each.binding == "property":
                found.update(self.call_function(each._replace(receiver=place), Arguments()))
            else:
                found.add(each._replace(receiver=place))
        return frozenset(found)

    def call_tool(self, tool: Tool, arguments: Arguments) -> Value:
        causes = self.causes
        given = {
            name: self.labels_in(arguments.given(name, position)[0])
            for position, name in enumerate(tool.parameters)
        }
        for name, value in [(None, causes), *given.items()]:
            self.add(self.sinks, (tool.id, name), value)
        # What was written through a layer can be read back from it, and may show in any other.
        known = decided(union([*given.values(), *self.written.values()]))
        known |= self.written.get(tool.layer, NOTHING)
        if not tool.read_only:
            own = self.written.get(tool.layer, NOTHING)
            self.written[tool.layer] = union([own, causes, *given.values()])
        classes = (self._row_class(each) for each in arguments.all if type(each) is str)
        kinds = [*tool.returns.parts(), *(p for c in classes if c for p in kind_of(c).parts())]
        rows = list(dict.fromkeys(each.schema for each in kinds if is_schema(each.schema)))
        label = Label(tool.id, rows[-1].__name__ if rows else None)
        if "ToolError" in self.words:  # its message may repeat an argument
            self.raises(union([known, one(label), *given.values()]), "tools")
        if tool.returns.name == "None":
            return NOTHING
        if not can_hold(tool.returns):
            return known | one(label)
        answer = self.place("answer", label)
        answer.label, answer.names = label, _scalar_fields(rows)
        self.add(answer.cells, ANY, known)
        self.mark(answer, known)
        return one(Part(answer))

    def _row_class(self, dotted: str) -> type | None:
        module, _, name = dotted.rpartition(".")
        found = self.catalogue.modules.get(module, {}).get(name)
        return found if isinstance(found, type) and is_schema(found) else None

    def advance(self, place: Place) -> None:
        """Use an iterator, which does its work now, and is not the same afterwards."""
        if place.resume:
            self.mark(place, self.causes)
            with self.under(place.cells.get(SHAPE, NOTHING)):
                place.resume()
            self.mark(place, self.causes)

    def items(self, value: Value) -> Value:
        """What a loop over it gets."""
        found = [frozenset(each for each in value if type(each) in (Label, Part))]
        for place in places(value):
            self.advance(place)
            found += [place.cells.get(KEYS, NOTHING), place.cells.get(SHAPE, NOTHING)]
            found.append(NOTHING if place.kind == "dict" else held(place))
            found.append(self.members(place) if place.kind == "class" else NOTHING)
        return union(found)

    def reach(self, value: Value, uses: bool = True) -> Value:
        """All that is in it, at any depth, with a label for each part of an answer.

        With `uses`, as a library function could find that: by taking items from iterators, reading
        properties, and looking up missing keys.
        """
        found: set[Any] = set()
        waiting, used = list(value), []
        while waiting:
            if (each := waiting.pop()) in found:
                continue
            self.step()
            found.add(each)
            if type(each) is Part:
                found.add(label_of(each))
                waiting += union(each.answer.cells.values())
            elif type(each) is Function and each.receiver:
                waiting.append(each.receiver)
            elif type(each) is Place:
                if uses and (each.resume or each.kind == "instance" or FACTORY in each.cells):
                    used.append(each)
                    waiting += self._use(each)
                inner = union(each.cells.values())
                if (
                    each.kind == "class" and "attrgetter" not in self.words
                ):  # only that finds methods
                    inner = frozenset(member for member in inner if type(member) is not Function)
                waiting += inner
                waiting += [each.of] if each.kind == "instance" else []
        everything = frozenset(found)
        for place in used:  # how far it was used may depend on anything else that was there
            if place.kind != "instance":
                self.mark(place, self.causes | everything)
            if FACTORY in place.cells:
                self.add(place.cells, KEYS, labels(everything))
        return everything

    def _use(self, place: Place) -> Value:
        self.advance(place)
        if factory := place.cells.get(FACTORY):
            self.add(place.cells, ANY, self.call(factory, Arguments()))
        members: Mapping[Hashable, Value] = place.of.cells if place.of else {}
        properties = [
            str(name)
            for name, value in members.items()
            if any(type(each) is Function and each.binding == "property" for each in value)
        ]
        return union(self.member(place, name) for name in properties)

    def labels_in(self, value: Value) -> Value:
        return value if all(type(each) is Label for each in value) else labels(self.reach(value))

    def mixture(self, value: Value) -> Value:
        """Anything that could be made from this value, or that is in it."""
        made, everything = self.place("mixed"), self.reach(value)
        self.mark(made, everything)
        return self.add(made.cells, ANY, everything | one(made))

    def may_raise(self, value: Value) -> None:
        """An operation on this value may raise, with any of it in the message."""
        if any(what == "errors" for _, what in self.catchers):
            self.raises(self.reach(value, uses=False))


def can_hold(kind: Kind) -> bool:
    return any(each.name in _HOLDERS for each in kind.parts())


def _scalar_fields(rows: list[Any]) -> frozenset[str]:
    """The attributes that cannot be an object in which the program could put something."""
    fields = [pair for row in rows for pair in row.__kinds__.items()]
    holders = {name for name, kind in fields if can_hold(kind)}
    return frozenset(name for name, _ in fields).difference(holders, dir(list), dir(dict))
