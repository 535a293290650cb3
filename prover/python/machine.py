"""Paths, state and control flow.

Both sides of a branch run, each under its own guard, and their states are merged. `return`,
`break`, `continue` and `raise` set the state aside until the place where they land.
"""

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn

from clauz3.catalogue import Catalogue
from clauz3.tools import Tool
from prover.diagnostics import Deadline, Diagnostic, TooHard
from prover.logic.bounds import decide
from prover.logic.terms import FALSE, INF, TRUE, Function, Number, Term, all_of, conjuncts
from prover.python.values import UNBOUND, Choice, Record, Value, choice, choose, clock

if TYPE_CHECKING:
    from prover.python.loops import Loop

Location = tuple[Any, Any]  # an owner, which has `born` and `initial`, and a name or slot
Store = dict[Location, Value]
RAISED = "raised"


class PathEnded(Exception):
    """No run goes on from here."""


class Path:
    """The conditions under which a run gets here, as a chain that branches can share."""

    __slots__ = ("depth", "facts", "last", "parent", "term")

    def __init__(self, parent: "Path | None" = None, last: Term = TRUE) -> None:
        self.parent, self.last = parent, last
        self.depth: int = parent.depth + 1 if parent else 0
        self.term: Term = parent.term & last if parent else last
        self.facts = frozenset(conjuncts(last, 20))

    def __contains__(self, term: object) -> bool:
        path: Path | None = self
        while path and self.depth - path.depth < 40:
            if term in path.facts:
                return True
            path = path.parent
        return False

    def given(self, condition: Term) -> "Path":
        return self if condition is TRUE else Path(self, condition)


@dataclass(eq=False)
class Scope:
    """The variables of one call, comprehension or module."""

    names: frozenset[str]
    parent: "Scope | None" = None
    global_names: frozenset[str] = frozenset()
    captured: bool = False
    yielded: Callable[[Value], object] | None = None  # in a generator, the loop that it feeds
    born: int = field(default_factory=lambda: next(clock))

    def initial(self, name: str) -> Value:
        return UNBOUND

    def release(self, store: "Store") -> None:
        """Drop variables that nothing can read again, so that later merges need not visit them."""
        if not self.captured:
            for name in self.names:
                store.pop((self, name), None)


@dataclass(frozen=True)
class Exit:
    target: object
    path: Path
    store: Store
    value: Value
    line: int | None = None


@dataclass(frozen=True)
class Obligation:
    """Something that must be shown never to happen."""

    failure: Term
    diagnostic: Diagnostic


@dataclass(eq=False)
class Call:
    tool: Tool
    arguments: dict[str, Value]
    path: Path
    loops: tuple["Loop", ...]
    line: int | None
    answer: Value = None


class Machine:
    def __init__(self, catalogue: Catalogue, steps: int, deadline: Deadline) -> None:
        self.catalogue, self.steps, self.deadline = catalogue, steps, deadline
        self.path = Path()
        self.store: Store = {}
        self.exits: list[Exit] = []
        self.obligations: list[Obligation] = []
        self.trace: list[Call | Loop] = []  # of the innermost open loop, or of the program
        self.loops: tuple[Loop, ...] = ()  # those open now, outermost first
        self.finished_loops: list[Loop] = []
        self.assumed: list[
            tuple[Tool, Term, Term]
        ] = []  # the path before and after a postcondition
        self.node: ast.AST | None = None
        self.line: int | None = None
        self.handlers = 0  # how many `try` blocks could catch an exception now
        self.calling: list[object] = []  # the definitions of the functions being run
        self.handling: list[Value] = []  # what a bare `raise` would raise
        self.in_layer = False  # reading a layer's lambda, whose lines are not the program's
        self.module = Scope(frozenset())
        self.top_level: list[ast.stmt] = []
        self.imported = Scope(frozenset())  # has a variable for each module imported so far
        self.guessing = False  # in the search for a counterexample, one order of a set will do
        # Set by whoever starts the machine. They are how the library reaches back up.
        self.call: Callable[[Value, list[Value], dict[str, Value]], Value]
        self.answer: Callable[[Tool, dict[str, Value]], Value]

    def step(self) -> None:
        self.steps -= 1
        if self.steps % 256 == 0:
            self.deadline.check()
            if self.steps <= 0:
                raise TooHard("it takes too many steps to follow")

    def at(self, node: ast.expr | ast.stmt) -> None:
        self.node = node
        if not self.in_layer:
            self.line = node.lineno

    def read(self, location: Location) -> Value:
        value = self.store.get(location, self)
        return location[0].initial(location[1]) if value is self else value

    def cell(self, value: Value) -> Location:
        """A variable of the prover's own."""
        location = (Scope(frozenset()), "")
        self.store[location] = value
        return location

    @property
    def turns(self) -> tuple[Term, ...]:
        return tuple(loop.turn for loop in self.loops)

    def fresh(
        self, name: str, sort: type, *positions: Term, low: Number = -INF, high: Number = INF
    ) -> Term:
        """An arbitrary value, which may differ on each turn of each open loop."""
        params = self.turns + positions
        return Function(name, sort, params, low, high)(*params)

    def settle(self, condition: Term) -> Term:
        decided = decide(condition, self.path)
        return condition if decided is None else TRUE if decided else FALSE

    def narrow(self, value: Value) -> Value:
        """Without the options that this path rules out."""
        if type(value) is not Choice:
            return value
        return choice((self.settle(guard), option) for guard, option in value.options)

    def assume(self, condition: Term) -> None:
        if (condition := self.settle(condition)) is FALSE:
            raise PathEnded
        self.path = self.path.given(condition)

    def branch(self, test: Term, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        test = self.settle(test)
        if test is TRUE or test is FALSE:
            return yes() if test is TRUE else no()
        path, store, ends = self.path, self.store, []
        for guard, action in ((test, yes), (~test, no)):
            self.path, self.store = Path(path, guard), dict(store)
            ends += self.attempt(action)
        return self.join(ends)

    def when(self, test: Term, action: Callable[[], Value]) -> None:
        self.branch(test, lambda: (action(), None)[1], lambda: None)

    def cases(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Run the action on each shape that the value can have."""
        value = self.narrow(value)
        if type(value) is not Choice:
            return action(value)
        (guard, first), *rest = value.options
        return self.branch(guard, lambda: action(first), lambda: self.cases(choice(rest), action))

    def each_case(self, values: list[Value], action: Callable[..., Value]) -> Value:
        for index, value in enumerate(values):
            if type(value) is Choice:
                before, after = values[:index], values[index + 1 :]
                return self.cases(value, lambda one: self.each_case([*before, one, *after], action))  # noqa: B023
        return action(*values)

    def attempt(self, action: Callable[[], Value]) -> list[Exit]:
        """Where the action ends normally, if it can."""
        try:
            value = action()
        except PathEnded:
            return []
        return [Exit(None, self.path, self.store, value)]

    def leave(self, target: object, value: Value = None, line: int | None = None) -> NoReturn:
        self.exits.append(Exit(target, self.path, self.store, value, line or self.line))
        raise PathEnded

    def take_exits(self, since: int, wanted: Callable[[Exit], bool]) -> list[Exit]:
        recent = self.exits[since:]
        self.exits[since:] = [each for each in recent if not wanted(each)]
        return [each for each in recent if wanted(each)]

    def catch(self, target: object, action: Callable[[], Value]) -> Value:
        """Run the action, and land here the paths that leave for `target`."""
        since = len(self.exits)
        ends = self.attempt(action)
        return self.join(self.take_exits(since, lambda each: each.target is target) + ends)

    def join(self, ends: list[Exit]) -> Value:
        if not ends:
            raise PathEnded
        self.path, self.store, value = ends[-1].path, ends[-1].store, ends[-1].value
        for end in reversed(ends[:-1]):
            common, theirs, ours = _fork(end.path, self.path)
            self.path = common.given(theirs | ours)
            for location in list(_differences(end.store, self.store)):
                other = end.store.get(location, location[0].initial(location[1]))
                self.store[location] = choose(theirs, other, self.read(location))
            value = choose(theirs, end.value, value)
        return value

    def forbid(self, failure: Term, code: str, message: str, hint: str) -> None:
        """Demand a proof that `failure` never holds here."""
        if (failure := self.settle(failure)) is not FALSE:
            diagnostic = Diagnostic(code, self.line, message, hint)
            self.obligations.append(Obligation(self.path.term & failure, diagnostic))

    def refuse(self, what: str, hint: str = "Say it with simpler values.") -> NoReturn:
        """Something that is not modelled. The program can still be proved if it is dead code."""
        self.forbid(TRUE, "not-modelled", f"{what} is not supported", hint)
        raise PathEnded

    def raise_if(self, condition: Term, error: type[BaseException], why: str, hint: str) -> None:
        if self.handlers:
            self.when(condition, lambda: self.leave(RAISED, Record(error, (why, hint))))
            return
        # The path need not exclude it: unless it is shown never to happen, nothing is proved.
        self.forbid(condition, "may-raise", f"this can raise {error.__name__}: {why}", hint)
        if self.settle(condition) is TRUE:
            raise PathEnded

    def throw(self, error: type[BaseException], why: str, hint: str = "") -> NoReturn:
        self.raise_if(TRUE, error, why, hint or "Check for this case first, or catch the error.")
        raise PathEnded

    @contextmanager
    def uncatchable(self) -> Iterator[None]:
        """What could be raised from here must be shown never to be, whatever `try` is open."""
        outside, self.handlers = self.handlers, 0
        try:
            yield
        finally:
            self.handlers = outside

    def checkpoint(self) -> Callable[[], None]:
        """A function that undoes all that is evaluated after now."""
        path, store = self.path, dict(self.store)
        logs: list[list[Any]] = [
            self.exits,
            self.obligations,
            self.trace,
            self.finished_loops,
            self.assumed,
        ]
        lengths = [len(log) for log in logs]

        def restore() -> None:
            self.path, self.store = path, dict(store)
            for log, length in zip(logs, lengths, strict=True):
                del log[length:]

        return restore


def _fork(one: Path, other: Path) -> tuple[Path, Term, Term]:
    """Where two paths part, and what each assumes from there on."""
    ones: list[Term] = []
    others: list[Term] = []
    while one is not other:
        if one.depth >= other.depth and one.parent:
            ones.append(one.last)
            one = one.parent
        elif other.parent:
            others.append(other.last)
            other = other.parent
    return one, all_of(reversed(ones)), all_of(reversed(others))


def _differences(one: Store, other: Store) -> Iterator[Location]:
    yield from (
        location for location, value in one.items() if other.get(location, one) is not value
    )
    yield from (location for location in other if location not in one)
