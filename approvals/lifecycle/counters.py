"""Counts and times each change of a request's state. `approvals.web.metrics` serves these."""

import math

from django.db import connection

from approvals.models import Request, State
from approvals.models.requests import IN_REVIEW

_DAY = 86_400
HISTOGRAMS = {
    "proof_seconds": ("The prover's time for a request.", (0.01, 0.03, 0.1, 0.3, 1, 3, 10)),
    "decision_seconds": (
        "From submission to a person's approval or rejection.",
        (10, 60, 300, 900, 3600, 4 * 3600, _DAY, 3 * _DAY),
    ),
}


def count_move(request: Request, origin: str, settled: bool) -> None:
    """Call this under the audit chain's lock, which serialises these writes."""
    if origin == State.PROVING and request.proof:
        _observe("proof_seconds", request.proof.get("elapsed_ms", 0) / 1000)
    if origin in IN_REVIEW and request.state in (State.APPROVED, State.STANDING, State.REJECTED):
        _observe("decision_seconds", (request.updated_at - request.created_at).total_seconds())
    if settled:
        _add("outcomes", request.state, 0)


def _observe(metric: str, seconds: float) -> None:
    bucket = next((each for each in HISTOGRAMS[metric][1] if seconds <= each), math.inf)
    _add(metric, str(bucket), seconds)


def _add(metric: str, label: str, amount: float) -> None:
    with connection.cursor() as cursor:  # the ORM's upsert cannot increment a column
        cursor.execute(
            "INSERT INTO approvals_tally AS t (metric, label, count, total) VALUES (%s, %s, 1, %s) "
            "ON CONFLICT (metric, label) "
            "DO UPDATE SET count = t.count + 1, total = t.total + excluded.total",
            [metric, label, amount],
        )
