"""What evaluating a program records, for `check` to read: calls, loops, stops and obligations."""

from dataclasses import dataclass, field

from clauz3._layers.tools import Tool
from prover.diagnostics import Diagnostic
from prover.logic.binders import substitute
from prover.logic.outlines import Focus
from prover.logic.terms import (
    FALSE,
    INF,
    TRUE,
    ZERO,
    Function,
    Number,
    Term,
    between,
    eq,
    greatest,
    implies,
    new_bit,
    split,
)
from prover.python.state import Cause, Path
from prover.python.values import UNBOUND, Ref, Store, Value, clock


@dataclass(frozen=True)
class Stop:
    """A place where an exception could end the run."""

    when: Term
    line: int | None
    cause: Cause
    loops: tuple["Loop", ...]
    # If it is certain to raise whenever `when` holds: the last condition in that.
    trigger: Term = field(default=FALSE, compare=False)
    born: int = field(default_factory=lambda: next(clock), compare=False)


@dataclass(frozen=True)
class Obligation:
    """Something that must be shown never to happen."""

    failure: Term
    diagnostic: Diagnostic
    subject: str = ""  # what is shown by that, for a message about a time-out
    focus: Focus = frozenset()  # the data that it is about, if it is not about a count or a total


@dataclass(eq=False)
class Call:
    tool: Tool
    arguments: dict[str, Value]
    path: Path
    loops: tuple["Loop", ...]
    line: int | None
    required: Term = TRUE  # the tool's preconditions, which hold here if the program is accepted
    answer: Value = None
    heap: Store = field(default_factory=dict)  # the states of untyped data when it answered
    failed: Term = FALSE  # that it raises ToolError, where the program could go on after that
    born: int = field(default_factory=lambda: next(clock))


@dataclass(frozen=True, eq=False)
class Variable:
    head: Term  # at the start of a turn
    entry: Term
    next: Term  # at the end of a turn that goes round again
    is_total: bool = False  # of calls or amounts, which the program itself does not keep


@dataclass(frozen=True, eq=False)
class Added:
    """A number in an item that turns add: as later turns see it, and as this one makes it."""

    seen: Term
    seen_when: Term
    made: Term
    made_when: Term


class Loop:
    def __init__(
        self, outer: tuple["Loop", ...], entered: Term, space: object, count: Term | None
    ) -> None:
        self.outer, self.entered, self.space = outer, entered, space
        self.born, turns = next(clock), tuple(loop.turn for loop in outer)
        self.turn: Term = Function("turn", int, turns, bit=new_bit(), space=space)(*turns)
        self.last = Function("last", int, turns)(*turns)
        self.last.data.know(eq(self.last, self.turn))
        self.turn.data.know(self.turn >= 0)
        if count is not None:
            self.turn.data.know(self.turn <= greatest(count, ZERO))
        self.live = self.symbol("live", bool)  # whether a run starts this turn
        self.live.data.know(eq(self.live, self.entered & between(0, self.turn, self.last + 1)))
        self.again = FALSE  # whether it then goes round
        self.variables: list[Variable] = []
        self.added: list[Added] = []
        self.trace: list[Call | Loop] = []

    def symbol(self, name: str, sort: type, low: Number = -INF) -> Term:
        params = (*self.turn.args, self.turn)
        return Function(name, sort, params, low)(*params)

    def at(self, turn: Term, term: Term) -> Term:
        return substitute(term, {self.turn: turn})

    def carry(self, head: Term, entry: Term, following: Term, is_total: bool = False) -> Variable:
        """Define a symbol by its first value and its step."""
        first = self.turn <= 0 if following is not head else self.live
        head.data.know(implies(self.live & first, eq(head, entry)))
        step = implies(
            self.live & (self.turn < self.last),
            self.again & eq(self.at(self.turn + 1, head), following),
        )

        def after_a_turn(_: Term, *args: Term) -> Term:
            if split(args[-1])[0] is None or split(args[-1])[1] != 1:
                return TRUE
            earlier = (*args[:-1], args[-1] - 1)
            return substitute(step, dict(zip(head.args, earlier, strict=True)))

        head.data.rule = after_a_turn
        self.variables.append(Variable(head, entry, following, is_total))
        return self.variables[-1]


@dataclass(frozen=True)
class SetUse:
    """A loop's test for an item of an older set or, with a `key`, its adding of one."""

    owner: Ref
    loops: tuple[Loop, ...]
    when: Term  # of a test, a flag that is always true; of an adding, that the key was not there
    key: Value = UNBOUND
