"""Health checks. A part counts as up if it has recorded a heartbeat recently."""

import logging
import time

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone

from approvals.base import endpoints
from approvals.models import Heartbeat, Run

logger = logging.getLogger(__name__)

MISSED_SWEEPS = 6  # a part that is silent for this many sweep intervals counts as down
_last_beats: dict[str, float] = {}


def queues() -> list[str]:
    return ["proofs", "runs", *(["notifications"] if endpoints.configured() else [])]


def beat(part: str) -> None:
    now = time.monotonic()
    if now - _last_beats.get(part, -1e9) > settings.SWEEP_INTERVAL.total_seconds() / 2:
        _last_beats[part] = now
        Heartbeat.objects.bulk_create(
            [Heartbeat(part=part, at=timezone.now())],
            update_conflicts=True,
            unique_fields=["part"],
            update_fields=["at"],
        )


def readiness() -> dict[str, bool]:
    """Which parts are up. A queue is up if the scheduler's pings reach one of its workers."""
    now = timezone.now()
    since = now - MISSED_SWEEPS * settings.SWEEP_INTERVAL
    try:
        up = set(Heartbeat.objects.filter(at__gt=since).values_list("part", flat=True))
        if (
            "runs" not in up
            and Run.objects.filter(request__state="running", lease_until__gt=now).exists()
        ):
            up.add("runs")  # a run is in progress, so the workers may be too busy for pings
    except DatabaseError as error:
        logger.warning("The database is not ready: %s", error)
        return {"database": False}
    return {"database": True} | {part: part in up for part in ("scheduler", *queues())}
