"""Prometheus metrics. They are kept in the database, so any web process gives all of them."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db.models import Count, Min
from django.utils import timezone

from approvals.base import health
from approvals.lifecycle.counters import HISTOGRAMS, added_up
from approvals.models import Request, State, Tally

if TYPE_CHECKING:
    from prometheus_client import Metric

_QUEUES = {"proofs": State.PROVING, "review": State.PENDING, "agent": State.NEEDS_INFO}
_QUEUES |= {"runs": State.APPROVED, "running": State.RUNNING}


class Collector:
    def collect(self) -> Iterator["Metric"]:
        from prometheus_client import core  # slow to load, and only the web server needs it

        tallies = added_up(Tally.objects.iterator())
        for metric, (about, bounds) in HISTOGRAMS.items():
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
