"""Evaluates one program, collects its obligations, and asks the solver about them."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

from clauz3._contracts.coverage import required_guarantees
from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.catalogue import Catalogue
from clauz3.spec import Bound
from prover.check.claims import Claims
from prover.check.worst_case import WorstCase
from prover.diagnostics import Diagnostic, Limits, TooHard, Unsupported
from prover.logic.solver import Solver
from prover.logic.terms import INF, count_terms
from prover.python.evaluator import running
from prover.python.evaluator.calls import Evaluator
from prover.python.machine import Machine
from prover.python.trace import Obligation, Stop

_MOST_TERMS = {"thrifty": 6000, "exact": 50_000}
_NOT_FOLLOWED = ("not-modelled", "changed-in-loop", "used-twice", "caught")
MISTAKES = ("mistake", "bad-call")  # diagnostic codes for lines that fail whenever they are reached


@dataclass(frozen=True)
class Problem:
    """A program, and all that the prover is told about it."""

    source: str
    tree: ast.Module
    catalogue: Catalogue
    inputs: Mapping[str, Any] | None
    limits: Limits
    solver: Solver
    sums: Sequence[tuple[str, str]] = ()  # tool ids and arguments, which budgets add up
    floats_may_overflow: bool = False
    # "thrifty" and "exact" track what loops collect, and raise TooDetailed if that grows too big
    # ("thrifty" sooner). "brief" and "coarse" forget it, and "brief" tries only cheap proofs.
    detail: Literal["thrifty", "brief", "exact", "coarse"] = "thrifty"

    def machine(self) -> Machine:
        m = Evaluator(self.catalogue, self.limits.steps, self.solver.deadline)
        m.floats_may_overflow = self.floats_may_overflow
        m.forgets_history = self.detail in ("brief", "coarse")
        m.most_terms = count_terms() + _MOST_TERMS.get(self.detail, INF)
        return m


@contextmanager
def working_on(obligation: Obligation | None) -> Iterator[None]:
    """Add this obligation's line and subject to any TooHard that is raised inside."""
    try:
        yield
    except TooHard as error:
        if obligation and not error.subject:
            found = obligation.diagnostic
            error.line, error.subject = found.line, obligation.subject or found.message
        raise


def _mistake(stop: Stop) -> Obligation:
    message = stop.cause.message.replace("this can raise", "whenever it is reached, this raises")
    return Obligation(stop.when, Diagnostic("mistake", stop.line, message, "Fix this line."))


class Analysis:
    def __init__(self, problem: Problem, length: int | None = None) -> None:
        """With `length`, consider only runs in which every list from a tool has that length."""
        self.solver, self.m = problem.solver, problem.machine()
        m = self.m
        m.list_length, self.for_all_inputs = length, problem.inputs is None
        try:
            self.run = running.run(m, problem.tree, problem.inputs)
        except TooHard as error:
            error.line = m.line
            raise
        m.most_terms, self.program_terms = INF, count_terms()  # later ones come from the claims
        self.claims, self.too_hard = Claims(self.run), set[Obligation]()
        self.tools = running.mentioned_tools(m, problem.tree) | {c.tool for c in self.claims.calls}
        stated = self.run.guarantees
        self.guarantees = stated + required_guarantees(self.tools, stated, problem.catalogue)
        # Of stops that are equal, keep the last: it comes after the most calls.
        stops = {each: each for each in m.stops}.values()
        self.stops = [each for each in stops if each.cause.grade != "mistake"]
        mistakes = [_mistake(each) for each in stops if each.cause.grade == "mistake"]
        self.safety = list(dict.fromkeys([*m.obligations, *mistakes]))
        self.promised = {each: self.obligations_of(each) for each in self.guarantees}
        self.worst_case = WorstCase(self.claims, self.tools, self.solver, problem.sums)

    @property
    def obligations(self) -> list[Obligation]:
        promised = (self.promised[each] for each in self.guarantees)
        return [each for group in (self.safety, *promised) for each in group]

    def still_open(self, obligations: Iterable[Obligation]) -> list[Obligation]:
        return [each for each in obligations if each.failure not in self.solver.ruled_out]

    @property
    def unfollowed(self) -> list[Obligation]:
        """Open obligations at which a real run could do something that was not evaluated."""
        return self.still_open(
            each for each in self.safety if each.diagnostic.code in _NOT_FOLLOWED
        )

    def obligations_of(self, guarantee: Guarantee) -> list[Obligation]:
        subject = f"this holds: {guarantee.text} [{guarantee.call}]"
        message = f"could not show that {subject}"
        hint = "Guard the calls with an `if` that tests this, or cap the loop with a slice."
        return [
            Obligation(failure, Diagnostic("guarantee", line, message, hint), subject, focus)
            for failure, line, focus in self.claims.failures(guarantee)
        ]

    def unproved(
        self, obligations: Sequence[Obligation], depths: Sequence[float]
    ) -> Iterator[Obligation]:
        for each in obligations:
            with working_on(each):
                if self.solver.impossible(each.failure, depths):
                    continue
            if self.solver.gave_up:
                self.too_hard.add(each)
            yield each

    def check_postconditions(self) -> None:
        """Refuse postconditions that cannot be met: assuming them would prove anything."""
        for tool, before, after in self.m.postconditions:
            if self.solver.impossible(after, (0,)) and not self.solver.impossible(before):
                message = f"no answer of {tool.name} can meet its postconditions here"
                hint = "Check its arguments, and else tell whoever keeps the layer."
                raise Unsupported("impossible-answer", None, message, hint)

    def allow_falling_sums(self, left: list[Obligation]) -> list[Obligation]:
        """Weaken an unproved limit on a sum to "if the run finishes", where that can be proved.

        Only for a sum that can fall. Otherwise a run could overspend and simply never finish.
        """
        for index, guarantee in enumerate(self.guarantees):
            own = self.promised[guarantee]
            relaxed = replace(guarantee, falling=True)
            if guarantee.at_exit == relaxed.at_exit or not any(each in own for each in left):
                continue
            sums = (c for c in guarantee.clauses if isinstance(c, Bound) and c.key and c.is_upper)
            if any(self.solver.impossible(self.claims.falls(each)) for each in sums):
                continue
            self.promised[relaxed] = self.obligations_of(relaxed)
            if not any(self.unproved(self.promised[relaxed], (0, 1))):
                self.guarantees[index] = relaxed
                left = [each for each in left if each not in own]
        return left
