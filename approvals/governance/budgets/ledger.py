"""Reserving a request's worst case, settling it, and what each budget has left."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from typing import Any

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from approvals.base import earlier_runs, governed
from approvals.base.layers import catalogue
from approvals.base.sql import locks, rows
from approvals.models import Agent, Budget, Call, Charge, Request
from approvals.models.budgets import BOUNDLESS
from clauz3._types import selectors, wire

Measure = tuple[str, str]  # a tool, and the argument to add up or "" to count its calls


@dataclass(frozen=True)
class Demand:
    """One budget, as it bears on one request."""

    budget: Budget
    left: int
    wanted: int | None  # the proved worst case; None if the prover found no limit
    spared: int = 0  # how much less than that a resume wants, since some of it is done

    @property
    def fits(self) -> bool:
        return self.wanted is not None and self.wanted <= self.left

    @property
    def shortfall(self) -> str:
        budget = self.budget
        if self.wanted is None:
            return f'No limit was proved on what it would use of the budget "{budget.name}".'
        left = f"{self.left:,} of {budget.cap:,} left"
        return f'It could use {self.wanted:,} of the budget "{budget.name}", which has {left}.'

    @property
    def signed(self) -> dict[str, Any]:
        """What a receipt says of it."""
        names = {key: getattr(self.budget, key) for key in ("name", "version", "tools", "sum")}
        return names | {"reserved": self.wanted, "overridden": not self.fits}


def demands(request: Request) -> list[Demand]:
    """For each budget in force that the request could draw on."""
    if request.standing:  # it runs nothing itself, and each of its runs is charged
        return []
    return _needs(request)[0]


def _needs(request: Request, lock: bool = False) -> tuple[list[Demand], dict[Measure, int]]:
    """Its demands, and the amounts to reserve for them."""
    worst = _worst_case(request)
    bearing = [
        (budget, measures)
        for budget in _in_force(request.agent)
        if (measures := sorted({(t, budget.sum) for t in budget.tools if t in request.tools}))
    ]
    if lock:
        locks.take(*(_cap_of(budget, request.agent) for budget, _ in bearing))
    drawn_on = [
        (budget, measures, max(0, budget.cap - used(budget, request.agent)))
        for budget, measures in bearing
    ]
    amounts, found = dict(worst), []
    # The receipt shows what is reserved, from which an agent could work out what was done.
    if request.resumes_id and not request.keeps_answers_from_agent:
        for _, measures, left in drawn_on:
            _spare_what_is_done(request, amounts, measures, left)
    for budget, measures, left in drawn_on:
        wanted = _total(amounts, measures)
        spared = _total(worst, measures) - wanted
        found.append(Demand(budget, left, wanted if wanted < BOUNDLESS else None, spared))
    return found, amounts


def _cap_of(budget: Budget, agent: Agent) -> str:
    return f"budget {budget.pk}" + ("" if budget.shared else f" of agent {agent.pk}")


def _total(amounts: dict[Measure, int], measures: list[Measure]) -> int:
    """A sum that the proof says nothing of, as after a layer's change, has no limit."""
    return sum(amounts.get(each, BOUNDLESS) for each in measures)


def _spare_what_is_done(
    request: Request, amounts: dict[Measure, int], measures: list[Measure], left: int
) -> None:
    """Lower a resume's amounts by what is done already, but only as far as is needed to fit.

    It may make other calls than those that are done, and the gate stops it at what it reserved.
    """
    if not left < _total(amounts, measures) < BOUNDLESS:
        return
    worst, done = _worst_case(request), _used_by(earlier_runs.changes_done(request), measures)
    for each in measures:
        others = _total(amounts, measures) - amounts[each]
        amounts[each] = min(amounts[each], max(0, worst[each] - done[each], left - others))


def broken(agent: Agent) -> list[Budget]:
    """Those with a tool that is gone. It may be back under another name, and not be counted."""
    return [each for each in _in_force(agent) if not catalogue().tools.keys() >= set(each.tools)]


def _in_force(agent: Agent) -> list[Budget]:
    budgets = (each for each in _all() if each.status == "on")
    return [each for each in budgets if not each.agents or agent.name in each.agents]


@governed.kept
def _all() -> list[Budget]:
    return list(Budget.objects.all())


def reservation(request: Request) -> tuple[list[Demand], list[rows.Write]]:
    """How its budgets stand, and the writes that charge its worst case. Hold governance.

    Each cap that it draws on is locked until the commit, so those approvals go one at a time.
    """
    before, amounts = _needs(request, lock=True)
    whose = {"request_id": request.id, "agent_id": request.agent_id}
    charges = (
        Charge(**whose, tool=tool, sum=field, amount=amount)
        for (tool, field), amount in amounts.items()
        if amount
    )
    return before, [*map(rows.insert, charges)]


def settlement(request: Request, calls: Sequence[Call]) -> list[rows.Write]:
    """The writes that replace its reservation with what these calls, its journal, show.

    A call that failed or was never answered stays charged, until a person finds that it did
    not happen. One that was skipped is charged to the run that made it.
    """
    charges = rows.load(Charge, request=request.id)
    made = (each for each in calls if not each.done_in and each.happened is not False)
    totals = _used_by(made, [(each.tool, each.sum) for each in charges])
    for charge in charges:
        charge.amount = totals[charge.tool, charge.sum]
        charge.settled_at = charge.settled_at or timezone.now()
    return [rows.save(each, ["amount", "settled_at"]) for each in charges]


def settle_again(request: Request) -> None:
    """More is known of the calls of a run that has ended."""
    if writes := settlement(request, list(request.run.calls.defer("answer"))):
        rows.write(*writes)


def _used_by(calls: Iterable[Call], measures: Collection[Measure]) -> dict[Measure, int]:
    totals: dict[Measure, Fraction] = defaultdict(Fraction)
    for call in calls:
        certain = call.finished_at is not None and call.error is None
        for field in (field for tool, field in measures if tool == call.tool):
            amounts = _amounts(call, field) if field else [Fraction(1)]
            totals[call.tool, field] += sum(each for each in amounts if certain or each > 0)
    return {each: min(BOUNDLESS, max(0, math.ceil(totals[each]))) for each in measures}


def _amounts(call: Call, field: str) -> list[Fraction]:
    """An amount that was left out could mean "all of it", so it counts as having no limit."""
    name = selectors.parse(field)[0]
    argument = wire.decode(wire.loads(call.arguments).get(name), catalogue().schemas)
    try:
        return selectors.amounts({name: argument}, field)
    except TypeError:
        return [Fraction(BOUNDLESS)]


def sums() -> list[tuple[str, str]]:
    """Each tool and argument that some budget adds up. A proof must find their totals."""
    return sorted({(tool, each.sum) for each in _all() if each.sum for tool in each.tools})


def charges(budget: Budget, agent: Agent | None = None) -> QuerySet[Charge]:
    """Of all time: those that share a cap with this agent or, with none, all that it covers."""
    found = Charge.objects.filter(tool__in=budget.tools, sum=budget.sum)
    if agent is not None and not budget.shared:
        return found.filter(agent=agent)
    return found.filter(agent__name__in=budget.agents) if budget.agents else found


def used(budget: Budget, agent: Agent | None = None) -> int:
    """What is reserved now, and what was settled within the window."""
    since = timezone.now() - timedelta(seconds=budget.window_seconds)
    current = charges(budget, agent).filter(Q(settled_at=None) | Q(settled_at__gt=since))
    return int(current.aggregate(total=Sum("amount"))["total"] or 0)


def _worst_case(request: Request) -> dict[Measure, int]:
    return {
        (entry["tool"], field): BOUNDLESS if most is None else min(max(most, 0), BOUNDLESS)
        for entry in request.worst_case
        for field, most in {"": entry["calls"], **entry["totals"]}.items()
    }
