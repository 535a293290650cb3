"""Whether every run that keeps some guarantees also keeps another. No program is involved.

Each tool is looked at through one call with any arguments at all. That shows what follows from
limits on single calls and on totals. An order, or a value given twice, follows only from itself.
"""

from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

from clauz3._contracts.clauses import Clause
from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from clauz3._types.selectors import ITEMS
from clauz3.spec import OUTPUT, Bound, Every, NeverFlows
from prover.check.claims import Claims
from prover.diagnostics import Limits
from prover.logic.solver import Solver
from prover.logic.terms import FALSE, ZERO, Term, all_of, const
from prover.python.arbitrary import arbitrary
from prover.python.evaluator.calls import Evaluator
from prover.python.evaluator.running import Run
from prover.python.gate import Gate
from prover.python.state import Path
from prover.python.trace import Call


class Entailment:
    def __init__(
        self, given: Sequence[Guarantee], catalogue: Catalogue, solver: Solver, limits: Limits
    ) -> None:
        self.given, self.catalogue, self.solver, self.limits = given, catalogue, solver, limits
        self._calls: dict[str, tuple[Claims, Call, Term]] = {}

    def follows(self, goal: Guarantee, tools: Collection[str]) -> bool:
        """For runs that call only these tools. False means only that it was not shown."""
        # A sentence may name a list, so the arguments do not say that two guarantees are the same.
        return goal in self.given or all(self._clause(goal, each, tools) for each in goal.clauses)

    def _clause(self, goal: Guarantee, clause: Clause, tools: Collection[str]) -> bool:
        if isinstance(clause, NeverFlows):
            return any(end != OUTPUT and end not in tools for end in (clause.source, clause.sink))
        if not goal.holds_throughout(clause):
            return False
        views = getattr(clause, "relation").views  # noqa: B009 - all of those have one
        calls = [self._any_call(tool) for tool in views if tool in tools]
        calls = [each for each in calls if not self.solver.impossible(each[2])]
        if isinstance(clause, Every):
            return all(
                self.solver.impossible(allowed & failure)
                for claims, _, allowed in calls
                for failure, _ in claims.failures_of(goal, clause)
            )
        if isinstance(clause, Bound):
            return any(self._scales(clause, *each, calls) for each in self._bounds(clause))
        return not calls

    def _bounds(self, goal: Bound) -> Iterator[tuple[Bound | None, Fraction]]:
        """Each given limit, and the most that a call may add to the goal for each unit of that."""
        yield None, Fraction(0)
        for guarantee in self.given:
            for clause in guarantee.clauses:
                if isinstance(clause, Bound) and guarantee.holds_throughout(clause):
                    is_exact = ITEMS not in (clause.relation.selector or ())
                    most, room = _most(clause), _most(goal)
                    if is_exact and most and goal.allows(room):
                        yield clause, room / most
                    if is_exact and goal.allows(most):
                        yield clause, Fraction(1)

    def _scales(
        self,
        goal: Bound,
        given: Bound | None,
        factor: Fraction,
        calls: list[tuple[Claims, Call, Term]],
    ) -> bool:
        for claims, call, allowed in calls:
            own, unreadable = claims.step_of_call(goal, call)
            other, lost = claims.step_of_call(given, call) if given is not None else (ZERO, FALSE)
            if given is not None and given.relation.selector and unreadable is lost:
                unreadable = lost = FALSE  # both need a number there, and one of them holds
            passes = own * factor.denominator > other * const(factor.numerator)
            if not self.solver.impossible(allowed & (passes | unreadable | lost)):
                return False
        return True

    def _any_call(self, tool_id: str) -> tuple[Claims, Call, Term]:
        """One call with any arguments, and what the given guarantees demand of it."""
        if tool_id not in self._calls:
            tool: Tool = self.catalogue.tools[tool_id]
            m = Evaluator(self.catalogue, self.limits.steps, self.solver.deadline)
            passed = Gate(m, None).conform
            arguments = {n: passed(k, arbitrary(m, k)).value for n, k in tool.parameters.items()}
            call = Call(tool, arguments, Path(), (), None)
            claims = Claims(Run(m, [call], [], {}))
            allowed = all_of(claims.demands(each, call) for each in self.given)
            self._calls[tool_id] = claims, call, allowed
        return self._calls[tool_id]


def _most(bound: Bound) -> Fraction:
    """No total that the bound allows is higher."""
    is_count = bound.key is None and not bound.allows(bound.limit)
    return Fraction(-(-bound.limit // 1) - 1 if is_count else bound.limit)
