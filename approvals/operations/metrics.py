"""Prometheus metrics. They are kept in the database, so any web process gives all of them."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db import connection
from django.db.models import Count, Min
from django.utils import timezone

from approvals.models import Request, State, Tally
from approvals.models.requests import IN_REVIEW
from approvals.operations import health

if TYPE_CHECKING:
    from prometheus_client import Metric

_DAY = 86_400
_HISTOGRAMS = {
    "proof_seconds": ("The prover's time for a request.", (0.01, 0.03, 0.1, 0.3, 1, 3, 10)),
    "decision_seconds": (
        "From submission to a person's approval or rejection.",
        (10, 60, 300, 900, 3600, 4 * 3600, _DAY, 3 * _DAY),
    ),
}
_QUEUES = {"proofs": State.PROVING, "review": State.PENDING, "agent": State.NEEDS_INFO}
_QUEUES |= {"runs": State.APPROVED, "running": State.RUNNING}


def count_move(request: Request, origin: str, settled: bool) -> None:
    """Call under the audit chain's lock, which already puts these writes in a line."""
    if origin == State.PROVING and request.proof:
        _observe("proof_seconds", request.proof.get("elapsed_ms", 0) / 1000)
    if origin in IN_REVIEW and request.state in (State.APPROVED, State.REJECTED):
        _observe("decision_seconds", (request.updated_at - request.created_at).total_seconds())
    if settled:
        _add("outcomes", request.state, 0)


def _observe(metric: str, seconds: float) -> None:
    bucket = next((each for each in _HISTOGRAMS[metric][1] if seconds <= each), math.inf)
    _add(metric, str(bucket), seconds)


def _add(metric: str, label: str, amount: float) -> None:
    with connection.cursor() as cursor:  # the ORM's upsert cannot add to what is there
        cursor.execute(
            "INSERT INTO approvals_tally AS t (metric, label, count, total) VALUES (%s, %s, 1, %s) "
            "ON CONFLICT (metric, label) "
            "DO UPDATE SET count = t.count + 1, total = t.total + excluded.total",
            [metric, label, amount],
        )


class Collector:
    def collect(self) -> Iterator["Metric"]:
        from prometheus_client import core  # slow to load, and only the web server needs it

        tallies = {(each.metric, each.label): each for each in Tally.objects.all()}
        for metric, (about, bounds) in _HISTOGRAMS.items():
            buckets, count, total = [], 0, 0.0
            for bound in (*bounds, math.inf):
                if tally := tallies.get((metric, str(bound))):
                    count, total = count + tally.count, total + tally.total
                buckets.append(("+Inf" if bound == math.inf else str(float(bound)), count))
            yield core.HistogramMetricFamily(f"clauz3_{metric}", about, buckets, total)

        outcomes = core.CounterMetricFamily(
            "clauz3_outcomes", "Settled requests.", labels=["state"]
        )
        for state in (each for each in State.values if each not in _QUEUES.values()):
            outcomes.add_metric([state], getattr(tallies.get(("outcomes", state)), "count", 0))

        depth = core.GaugeMetricFamily("clauz3_queue_depth", "Open requests.", labels=["queue"])
        age = core.GaugeMetricFamily(
            "clauz3_queue_oldest_seconds", "How long one has been there.", labels=["queue"]
        )
        for queue, state in _QUEUES.items():
            found = Request.objects.filter(state=state).aggregate(
                n=Count("pk"), since=Min("updated_at")
            )
            depth.add_metric([queue], found["n"])
            age.add_metric(
                [queue], (timezone.now() - found["since"]).total_seconds() if found["n"] else 0
            )

        up = core.GaugeMetricFamily("clauz3_up", "Whether a part is working.", labels=["part"])
        for part, working in health.readiness().items():
            up.add_metric([part], working)
        yield from (outcomes, depth, age, up)
