"""What budgets have used, now and over time, for people to read. Each answer takes one query."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Q, Sum, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from approvals.governance.budgets import ledger
from approvals.models import Budget, Charge

STEPS = 12  # in a window
WINDOWS = 3  # in a history
TOGETHER = ""  # in place of an agent's name, where the cap is shared


@dataclass(frozen=True)
class Use:
    """What counts against one cap at one moment."""

    at: datetime
    cap: int
    settled: int = 0
    reserved: int = 0

    @property
    def used(self) -> int:
        return self.settled + self.reserved

    @property
    def left(self) -> int:
        return max(0, self.cap - self.used)


def current(budgets: Sequence[Budget]) -> list[dict[str, Use]]:
    """For each budget, by agent, the busiest first. An agent that has used nothing is left out."""
    now = timezone.now()
    windows = {each.window_seconds for each in budgets}
    within = {each: Q(settled_at__gt=now - timedelta(seconds=each)) for each in windows}
    if not within:
        return []
    totals: Iterable[Mapping[str, Any]] = (
        Charge.objects.filter(Q(settled_at=None) | within[max(windows)])
        .filter(tool__in={tool for each in budgets for tool in each.tools})
        .values("agent__name", "tool", "sum")
        .annotate(
            reserved=Sum("amount", filter=Q(settled_at=None), default=0),
            **{f"in_{each}": Sum("amount", filter=q, default=0) for each, q in within.items()},
        )
    )

    def of(budget: Budget) -> dict[str, Use]:
        settled, reserved = Counter[str](), Counter[str]()
        for row in totals:
            covered = not budget.agents or row["agent__name"] in budget.agents
            if covered and row["tool"] in budget.tools and row["sum"] == budget.sum:
                who = TOGETHER if budget.shared else row["agent__name"]
                settled[who] += int(row[f"in_{budget.window_seconds}"])
                reserved[who] += int(row["reserved"])
        busiest = (settled + reserved).most_common()
        return {who: Use(now, budget.cap, settled[who], reserved[who]) for who, _ in busiest}

    return [of(budget) for budget in budgets]


def history(budget: Budget) -> dict[str, list[Use]]:
    """By agent, the busiest first: the rolling total at even steps, of which the last is now.

    Settling overwrites a reservation, so only those that are still open show as reserved.
    """
    now, step = timezone.now(), timedelta(seconds=budget.window_seconds) / STEPS
    shown = STEPS * WINDOWS
    oldest = shown + STEPS  # the first step shown has a whole window behind it
    ages = (When(at__gt=now - step * (age + 1), then=age) for age in range(oldest))
    totals = (
        ledger.charges(budget)
        .filter(Q(settled_at=None) | Q(settled_at__gt=now - step * oldest), amount__gt=0)
        .alias(at=Coalesce("settled_at", "request__receipt__issued_at"))
        .annotate(age=Case(*ages, default=oldest), is_open=Q(settled_at=None))
        .values_list("agent__name", "age", "is_open")
        .annotate(Sum("amount"))
    )
    settled: dict[str, list[int]] = defaultdict(lambda: [0] * (oldest + 1))
    reserved: dict[str, list[int]] = defaultdict(lambda: [0] * (oldest + 1))
    for agent, age, is_open, total in totals:
        (reserved if is_open else settled)[TOGETHER if budget.shared else agent][age] += int(total)

    def use(who: str, age: int) -> Use:
        in_window = settled[who][age : age + STEPS]
        return Use(now - step * age, budget.cap, sum(in_window), sum(reserved[who][age:]))

    found = {who: [use(who, age) for age in range(shown, -1, -1)] for who in {*settled, *reserved}}
    return dict(sorted(found.items(), key=lambda item: (-item[1][-1].used, item[0])))
