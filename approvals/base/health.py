"""Health checks. A part counts as up if it has recorded a heartbeat recently."""

import logging
import time

from django import db
from django.conf import settings
from django.utils import timezone

from approvals.base import endpoints, outages
from approvals.models import Heartbeat, Run

logger = logging.getLogger(__name__)

MISSED_SWEEPS = 6  # a part that is silent for this many sweep intervals counts as down
_last_beats: dict[str, float] = {}


def queues() -> list[str]:
    return ["proofs", "runs", *(["notifications"] if endpoints.configured() else [])]


def beat(part: str) -> None:
    """A part that needs the signing key is silent without it, and so comes to count as down."""
    now = time.monotonic()
    if now - _last_beats.get(part, -1e9) > settings.SWEEP_INTERVAL.total_seconds() / 2:
        if part in ("web", "notifications") or outages.key_is_usable():
            write_beat(part)
        _last_beats[part] = now


def write_beat(part: str) -> None:
    """Raises the database's error if it cannot be written to."""
    beats = [Heartbeat(part=part, at=timezone.now())]
    Heartbeat.objects.bulk_create(
        beats, update_conflicts=True, unique_fields=["part"], update_fields=["at"]
    )


def readiness() -> dict[str, bool]:
    """Which parts are up. A queue is up if the scheduler's pings reach one of its workers."""
    now = timezone.now()
    since = now - MISSED_SWEEPS * settings.SWEEP_INTERVAL
    try:
        beat("web")  # a database that can only be read is not ready
        up = set(Heartbeat.objects.filter(at__gt=since).values_list("part", flat=True))
        if (
            "runs" not in up
            and Run.objects.filter(request__state="running", lease_until__gt=now).exists()
        ):
            up.add("runs")  # a run is in progress, so the workers may be too busy for pings
    except db.Error as error:
        outages.notice(error)
        logger.warning("The database is not ready: %s", error)
        return {"database": False}
    # A heartbeat needs no new space, so it can be written to a disk that takes nothing else.
    here = {"database": not outages.was_full_since(since), "signing_key": outages.key_is_usable()}
    return here | {part: part in up for part in ("scheduler", *queues())}
