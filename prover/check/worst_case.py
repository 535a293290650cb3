"""The most that an accepted program can do with each tool, whatever it promised."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.tools import Tool
from clauz3._types import selectors
from clauz3.spec import Bound
from prover.check.arguments import Arguments
from prover.check.claims import Claims, Total
from prover.check.extremes import Extremes
from prover.check.readings import step_of
from prover.diagnostics import TooHard
from prover.logic.solver import Solver
from prover.logic.terms import INF, ZERO, Number, Term, any_of
from prover.logic.terms import total as total_of
from prover.python.values import Sym

Measure = tuple[Tool, str | None]  # the sum of an argument, or the number of calls


class WorstCase:
    def __init__(
        self,
        claims: Claims,
        tools: Collection[Tool],
        solver: Solver,
        budgeted: Sequence[tuple[str, str]],
    ) -> None:
        """Sets up the totals, so that the loops' invariants can take them in."""
        self.claims, self.solver = claims, solver
        self.calls = {tool: [call for call in claims.calls if call.tool is tool] for tool in tools}
        sums = [*_stated_sums(claims.run.guarantees), *budgeted]
        self.totals: dict[Measure, Total] = {}
        for tool, calls in self.calls.items():
            own = (name for summed, name in sums if summed == tool.id)
            for name in dict.fromkeys([None, *claims.m.catalogue.totalled(tool), *own]):
                by_call = {call: claims.amounts(call, name) for call in calls}
                self.totals[tool, name] = claims.total(by_call)

    def goals(self) -> list[Term]:
        """What invariants could say more about."""
        looped = [call for calls in self.calls.values() for call in calls if call.loops]
        values = (value for call in looped for value in call.arguments.values())
        numbers = [each.term for each in values if type(each) is Sym and each.term.sort is int]
        tools = {call.tool for call in looped}
        return numbers + [total.final for (tool, _), total in self.totals.items() if tool in tools]

    def report(self, proved: Sequence[Guarantee], depth: float) -> list[dict[str, Any]]:
        promised: dict[Measure, Number] = dict.fromkeys(self.totals, INF)
        for measure, limit in (
            each for guarantee in proved for each in self._limits(guarantee, depth)
        ):
            promised[measure] = min(limit, promised[measure])
        tools = sorted(self.calls, key=lambda tool: tool.id)
        return [self._tool(tool, proved, promised, depth) for tool in tools]

    def _limits(self, guarantee: Guarantee, depth: float) -> Iterator[tuple[Measure, Number]]:
        """A bound on a sum also bounds each measure to which no call adds more than to the sum."""
        for clause in guarantee.clauses:
            if not (isinstance(clause, Bound) and guarantee.holds_throughout(clause)):
                continue
            limit, views = math.ceil(clause.limit), clause.relation.views or {}
            if selector := clause.relation.selector:
                tool = self.claims.m.catalogue.tools[clause.relation.targets[0]]
                if (measure := (tool, selectors.written(selector))) in self.totals:
                    yield measure, limit
                continue
            loose = [
                (tool, name)
                for (tool, name), total in self.totals.items()
                if tool.id in views and bool(name) == bool(clause.key)
                if not all(clause.allows(value.high) for _, value in total.peaks)
            ]
            steps = self.claims.steps(clause) if loose else {}
            for tool, name in loose:
                amounts = {call: self.claims.amounts(call, name) for call in self.calls[tool]}
                own = {call: total_of(map(step_of, items)) for call, items in amounts.items()}
                adds_more = any_of(
                    call.required & (own.get(call, ZERO) > steps.get(call, ZERO))
                    for call in {**own, **steps}
                )
                with suppress(TooHard):  # the proof stands
                    if self.solver.impossible(adds_more, (depth, 0) if depth else (0,)):
                        yield (tool, name), limit if name else limit - (not clause.allows(limit))

    def _tool(
        self, tool: Tool, proved: Sequence[Guarantee], promised: dict[Measure, Number], depth: float
    ) -> dict[str, Any]:
        extremes = Extremes(self.solver, depth, len(self.calls[tool]))
        most: dict[str | None, Number] = {}
        for name in (name for summed, name in self.totals if summed is tool):
            peaks, limit = self.totals[tool, name].peaks, promised[tool, name]
            most[name] = max(*(extremes.highest(value, when, limit) for when, value in peaks), 0)
        calls = extremes.reachable(self.calls[tool]) if most[None] else []
        arguments = Arguments(self.claims, extremes, calls, proved) if calls else None
        totals = {
            name: 0 if not calls else None if n == INF else int(n) for name, n in most.items()
        }
        return {
            "tool": tool.id,
            "calls": totals.pop(None),
            "totals": totals,
            "arguments": arguments.describe_all(most) if arguments else [],
        }


def _stated_sums(guarantees: Sequence[Guarantee]) -> Iterator[tuple[str, str]]:
    for clause in (clause for each in guarantees for clause in each.clauses):
        if isinstance(clause, Bound) and clause.relation.selector:
            yield clause.relation.targets[0], selectors.written(clause.relation.selector)
