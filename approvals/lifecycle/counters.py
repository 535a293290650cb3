"""Counts and times each change of a request's state. `approvals.web.metrics` serves these.

A change adds a row, since to add to a shared one it would have to wait for it.
"""

import math
from collections.abc import Iterable, Iterator

from django.db import transaction

from approvals.base.sql import locks
from approvals.models import Request, State, Tally
from approvals.models.requests import IN_REVIEW

_DAY = 86_400
_MANY, _AT_ONCE = 200, 10_000
HISTOGRAMS = {
    "proof_seconds": ("The prover's time for a request.", (0.01, 0.03, 0.1, 0.3, 1, 3, 10)),
    "decision_seconds": (
        "From submission to a person's approval or rejection.",
        (10, 60, 300, 900, 3600, 4 * 3600, _DAY, 3 * _DAY),
    ),
}


def of_move(request: Request, origin: str, settled: bool) -> Iterator[Tally]:
    if origin == State.PROVING and request.proof:
        yield _observed("proof_seconds", request.proof.get("elapsed_ms", 0) / 1000)
    if origin in IN_REVIEW and request.state in (State.APPROVED, State.STANDING, State.REJECTED):
        waited = request.updated_at - request.created_at
        yield _observed("decision_seconds", waited.total_seconds())
    if settled:
        yield Tally(metric="outcomes", label=request.state, count=1, total=0)


def _observed(metric: str, seconds: float) -> Tally:
    bucket = next((each for each in HISTOGRAMS[metric][1] if seconds <= each), math.inf)
    return Tally(metric=metric, label=str(bucket), count=1, total=seconds)


def added_up(tallies: Iterable[Tally]) -> dict[tuple[str, str], Tally]:
    """By metric and label."""
    sums: dict[tuple[str, str], Tally] = {}
    for each in tallies:
        empty = Tally(metric=each.metric, label=each.label, count=0, total=0)
        total = sums.setdefault((each.metric, each.label), empty)
        total.count, total.total = total.count + each.count, total.total + each.total
    return sums


def compact() -> None:
    """Replace the rows with their sums, once there are many."""
    if Tally.objects.count() > _MANY:
        with transaction.atomic():
            locks.take("tallies")
            tallies = list(Tally.objects.all()[:_AT_ONCE])
            Tally.objects.filter(pk__in=[each.pk for each in tallies]).delete()
            Tally.objects.bulk_create(added_up(tallies).values())
