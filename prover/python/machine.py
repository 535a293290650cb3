"""The machine: paths, state and control flow.

Both sides of a branch run, each under its own guard, and their states are merged. `return`,
`break`, `continue` and `raise` save the state as an `Exit`, which is merged in at its target.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from clauz3 import ToolError
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from prover.diagnostics import Deadline, Diagnostic, TooHard
from prover.logic.bounds import decide
from prover.logic.terms import FALSE, INF, TRUE, Function, Number, Term, all_of, count_terms
from prover.python.accessors import term_of
from prover.python.merging import choice, choose
from prover.python.state import (
    RAISED,
    Cause,
    Exit,
    NotModelled,
    Path,
    PathEnded,
    SomeError,
    TooDetailed,
)
from prover.python.trace import Call, Loop, Obligation, SetUse, Stop
from prover.python.values import (
    Choice,
    Closure,
    Location,
    Marker,
    Record,
    Scope,
    Store,
    Value,
    clock,
)

Summary = Callable[[Closure, dict[str, Value]], Value]
_NOT_STORED = Marker("nothing in the store")


class Machine(ABC):
    def __init__(self, catalogue: Catalogue, steps: int, deadline: Deadline) -> None:
        self.catalogue, self.steps, self.deadline = catalogue, steps, deadline
        self.path = Path()
        self.store: Store = {}
        self.exits: list[Exit] = []
        self.obligations: list[Obligation] = []
        self.stops: list[Stop] = []
        self.early_ends: list[Term] = []  # the paths on which `sys.exit` finishes the run
        self.trace: list[Call | Loop] = []  # of the innermost open loop, or of the program
        self.loops: tuple[Loop, ...] = ()  # the loops being evaluated, outermost first
        self.finished_loops: list[Loop] = []
        # For each postcondition that was assumed: its tool, and the path before and after it.
        self.postconditions: list[tuple[Tool, Term, Term]] = []
        self.node: ast.AST | None = None
        self.line: int | None = None
        self.handlers = 0  # how many `try` blocks could catch an exception now
        self.calling: list[object] = []  # the definitions of the functions being run
        self.handling: list[Value] = []  # what a bare `raise` would raise
        self.in_layer = False  # true in a layer's lambda, whose lines are not the program's
        self.module = Scope(frozenset())
        self.top_level: list[ast.stmt] = []
        self.imported = Scope(frozenset())  # has a variable for each module imported so far
        self.members: dict[type, dict[str, Value]] = {}  # the methods and constants of classes
        self.assigned_attributes: frozenset[str] = frozenset()  # from the whole program
        self.tools_may_fail = False  # the program names ToolError, so it may see one
        self.hazards: set[str] = set()  # rare cases that are now possible: see `heap`
        self.floats_may_overflow = False  # while false, overflow must be proved impossible
        self.has_likely_stop = False  # the verdict is at best `bounded`, so unroll fewer loops
        self.forgets_history = False  # if true, keep only the shapes of what loops collect
        self.most_terms = INF
        self.in_generator = False  # inside a generator, `map` or the like
        self.in_case_split = False  # trying one of several shapes that a value can have
        self.summarised: dict[object, Summary] = {}  # stand-ins for recursive calls
        self.reads: set[Location] | None = None  # if set, every place that is read is noted
        self.calls_made = 0
        self.set_uses: list[SetUse] = []
        self.overwritten: set[object] = set()  # collections that may have lost items
        self.uses: list[tuple[object, list[Value]]] = []  # hints for inventing tool answers
        self.written_from: dict[Term, Value] = {}  # the number or date that a text spells out
        self.warnings: list[Diagnostic] = []
        self.skips_refused = False  # go on after a refusal: see `statements.run_block`
        self.has_fallback = False  # if true, `refuse` raises NotModelled: see `exactly_or`
        self.list_length: int | None = None  # if set, the length of every answer or input list

    @abstractmethod
    def call(self, function: Value, args: list[Value], kwargs: dict[str, Value]) -> Value:
        """Call a value. This may run the program's statements, so `calls.Evaluator` defines it."""

    def step(self) -> None:
        self.steps -= 1
        if self.has_likely_stop and count_terms() > self.most_terms:
            raise TooDetailed
        if self.steps % 16 == 0:
            self.deadline.check()
            if self.steps <= 0:
                raise TooHard("it takes too many steps to follow")

    def at(self, node: ast.expr | ast.stmt) -> None:
        self.node = node
        if node.lineno and not self.in_layer:  # the prelude's nodes have no line
            self.line = _line_of(node)

    def read(self, location: Location) -> Value:
        if self.reads is not None:
            self.reads.add(location)
        value = self.store.get(location, _NOT_STORED)
        return location[0].initial(location[1]) if value is _NOT_STORED else value

    def cell(self, value: Value) -> Location:
        """Make a hidden variable in the store, for the prover's own use."""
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
        return _settled(condition, self.path)

    def narrow(self, value: Value) -> Value:
        """The value without the options that the current path rules out."""
        return _narrowed(value, self.path) if type(value) is Choice else value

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

    def when(self, test: Term, action: Callable[[], object]) -> None:
        self.branch(test, lambda: (action(), None)[1], lambda: None)

    def cases(self, value: Value, action: Callable[[Value], Value]) -> Value:
        """Run the action on each shape that the value can have."""
        value = self.narrow(value)
        if type(value) is not Choice:
            return action(value)
        (guard, first), *rest = value.options

        def one_of_several(option: Value) -> Value:
            with self.setting(in_case_split=True):
                return self.cases(option, action)

        return self.branch(
            guard, lambda: one_of_several(first), lambda: one_of_several(choice(rest))
        )

    def each_case(self, values: Sequence[Value], action: Callable[..., Value]) -> Value:
        split = next((at for at, value in enumerate(values) if type(value) is Choice), None)
        if split is None:
            return action(*values)
        before, after = values[:split], values[split + 1 :]
        return self.cases(
            values[split], lambda option: self.each_case([*before, option, *after], action)
        )

    def attempt(self, action: Callable[[], Value]) -> list[Exit]:
        """Run the action. Returns its final state in a list, or [] if it never ends normally."""
        try:
            value = action()
        except PathEnded:
            return []
        return [Exit(None, self.path, self.store, value)]

    def leave(self, target: object, value: Value = None, cause: Cause | None = None) -> NoReturn:
        self.exits.append(Exit(target, self.path, self.store, value, self.line, cause))
        raise PathEnded

    def take_exits(self, since: int, wanted: Callable[[Exit], bool]) -> list[Exit]:
        recent = self.exits[since:]
        self.exits[since:] = [each for each in recent if not wanted(each)]
        return [each for each in recent if wanted(each)]

    def catch(self, target: object, action: Callable[[], Value]) -> Value:
        """Run the action, and merge its normal end with the paths that left for `target`."""
        since = len(self.exits)
        ends = self.attempt(action)
        return self.join(self.take_exits(since, lambda each: each.target is target) + ends)

    def join(self, ends: list[Exit]) -> Value:
        if not ends:
            raise PathEnded
        self.path, self.store, value = ends[-1].path, ends[-1].store, ends[-1].value
        for end in reversed(ends[:-1]):
            common, theirs, ours = _fork(end.path, self.path)
            for location in _differences(end.store, self.store):
                their_value = end.store.get(location, location[0].initial(location[1]))
                our_value = self.narrow(self.read(location))
                self.store[location] = choose(theirs, _narrowed(their_value, end.path), our_value)
            value = choose(theirs, end.value, value)
            self.path = common.given(theirs | ours)
        return value

    def forbid(self, failure: Term, code: str, message: str, hint: str) -> None:
        """Add an obligation to prove that `failure` never holds here."""
        if (failure := self.settle(failure)) is not FALSE:
            diagnostic = Diagnostic(code, self.line, message, hint)
            self.obligations.append(Obligation(self.path.term & failure, diagnostic))

    def refuse(self, what: str, hint: str = "Say it with simpler values.") -> NoReturn:
        """End the path at something not modelled. The proof must then show it is unreachable."""
        if self.has_fallback:
            raise NotModelled
        self.forbid(TRUE, "not-modelled", f"{what} is not supported", hint)
        raise PathEnded

    def raise_if(self, condition: Term, error: type[BaseException], why: str) -> None:
        self.fail_if(condition, error, Cause(_message(error, why)))

    def expect(
        self, holds: Term, error: type[BaseException], why: str, remember: bool = False
    ) -> None:
        """Raise unless `holds`. This is for unchecked assumptions about data, so a likely stop.

        With `remember`, the condition stays on the path after branches merge.
        """
        self.fail_if(~holds, error, Cause(_message(error, why), "likely"), not remember)

    def may_raise(
        self, why: str, error: type[BaseException] = SomeError, when: Term = TRUE
    ) -> None:
        """Record that an operation may raise, when we do not model exactly when it does."""
        if (when := self.settle(when)) is FALSE:
            return
        cause = Cause(_message(error, why), "likely" if when is TRUE else "possible")
        if self.handlers:
            self.fail_if(when & self.fresh("raises", bool), error, cause)
        else:
            self.stop(when, cause)

    def throw(self, error: type[BaseException], why: str, mistake: bool = False) -> NoReturn:
        """Raise here. It is not graded a mistake if only some shapes of a value would raise."""
        certain = mistake and not self.in_case_split
        cause = Cause(_message(error, why), "mistake" if certain else "possible")
        self.fail(Record(error, ()), cause)

    def fail(self, error: Record, cause: Cause) -> NoReturn:
        """Raise an exception. A SystemExit's one field is whether it reports success."""
        if self.handlers:
            self.leave(RAISED, error, cause)
        if error.tag is SystemExit:
            self.early_ends.append(self.path.term & term_of(error.fields[0]))
            self.stop(~term_of(error.fields[0]), cause)
        elif error.tag is not ToolError:  # any tool may fail, so that is not listed as a stop
            self.stop(TRUE, cause)
        raise PathEnded

    def stop_if(self, condition: Term, why: str, hint: str) -> None:
        """Record a stop that no `try` may catch, since the state after it is not modelled."""
        if self.handlers:
            self.forbid(condition, "caught", f"inside `try`, {why}", hint)
        else:
            self.stop(self.settle(condition), Cause(_message(SomeError, why)))

    def fail_if(
        self, condition: Term, error: type[BaseException], cause: Cause, droppable: bool = True
    ) -> None:
        if (condition := self.settle(condition)) is FALSE:
            return
        if self.handlers or condition is TRUE:
            self.when(condition, lambda: self.fail(Record(error, ()), cause))
            return
        self.stop(condition, cause, is_certain=True)
        if not self.in_layer:
            before, self.path = self.path, Path(self.path, ~condition, droppable)
            if droppable and cause.grade == "likely":  # kept only to skip repeated checks
                self.path.term = before.term

    def stop(self, condition: Term, cause: Cause, is_certain: bool = False) -> None:
        if self.in_layer:  # in a layer's condition, raising counts as failing
            self.forbid(condition, "may-raise", cause.message, "Check the arguments first.")
        elif condition is not FALSE:
            when, trigger = self.path.term & condition, condition if is_certain else FALSE
            self.stops.append(Stop(when, self.line, cause, self.loops, trigger))
            if cause.grade == "likely":
                self.floats_may_overflow = self.has_likely_stop = True

    @contextmanager
    def setting(self, **values: object) -> Iterator[None]:
        """Change these attributes of the machine for a while."""
        before = {name: vars(self)[name] for name in values}
        vars(self).update(values)
        try:
            yield
        finally:
            vars(self).update(before)

    def exactly_or(self, exact: Callable[[], Value], coarse: Callable[[], Value]) -> Value:
        """Try `exact`, or `coarse` if that refuses. `exact` must not run the program's code."""
        restore = self.checkpoint()
        try:
            with self.setting(has_fallback=True):
                return exact()
        except NotModelled:
            restore()
        return coarse()

    def watch_store(self) -> Callable[[], list[Value]]:
        """Returns a function that lists the values since written to objects that exist now."""
        before, now = dict(self.store), next(clock)
        return lambda: [
            value
            for location, value in self.store.items()
            if location[0].born < now and before.get(location) is not value
        ]

    def checkpoint(self) -> Callable[[], None]:
        """Returns a function that undoes everything evaluated after this call."""
        path, store = self.path, dict(self.store)
        logs: list[list[Any]] = [self.exits, self.obligations, self.stops, self.warnings]
        logs += [
            self.early_ends,
            self.trace,
            self.finished_loops,
            self.postconditions,
            self.set_uses,
        ]
        lengths = [len(log) for log in logs]

        def restore() -> None:
            self.path, self.store = path, dict(store)
            for log, length in zip(logs, lengths, strict=True):
                del log[length:]

        return restore


def _line_of(node: ast.expr | ast.stmt) -> int:
    """The line that CPython would report. For `a.b` or `a.b()`, it is the line with `b`."""
    part = node.func if type(node) is ast.Call else node
    return max(node.lineno, part.end_lineno or 0) if type(part) is ast.Attribute else node.lineno


def _message(error: type[BaseException], why: str) -> str:
    return f"this can raise {'an error' if error is SomeError else error.__name__}: {why}"


def _settled(condition: Term, path: Path) -> Term:
    decided = decide(condition, path)
    return condition if decided is None else TRUE if decided else FALSE


def _narrowed(value: Value, path: Path) -> Value:
    if type(value) is not Choice:
        return value
    return choice((_settled(guard, path), option) for guard, option in value.options)


def _fork(left: Path, right: Path) -> tuple[Path, Term, Term]:
    """The common start of two paths, and the condition that each adds after it."""
    lefts: list[Term] = []
    rights: list[Term] = []
    while left is not right:
        if left.depth >= right.depth and left.parent:
            lefts.append(TRUE if left.droppable else left.last)
            left = left.parent
        elif right.parent:
            rights.append(TRUE if right.droppable else right.last)
            right = right.parent
    return left, all_of(reversed(lefts)), all_of(reversed(rights))


def _differences(left: Store, right: Store) -> list[Location]:
    changed = [place for place, value in left.items() if right.get(place, _NOT_STORED) is not value]
    return changed + [place for place in right if place not in left]
