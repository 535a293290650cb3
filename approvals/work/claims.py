"""One worker at a time on a request, and only so many times.

Attempts are counted in the database before the work starts, so one that kills its worker counts.
"""

import logging
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from approvals.errors import Conflict, Paused
from approvals.lifecycle.moves import fail
from approvals.models import Request, State
from approvals.operations.logs import about

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_MOST_SERVED = 20


def unclaimed(state: str) -> QuerySet[Request]:
    free = Q(claimed_until=None) | Q(claimed_until__lte=timezone.now())
    released = {"held": False} if state == State.APPROVED else {}
    return Request.objects.filter(free, state=state, **released)


def take_turns(request_id: str, state: str, work: Callable[[Request], None]) -> None:
    """First serve each other agent that is waiting, once, so that a flood delays its sender."""
    waiting = unclaimed(state).order_by("created_at")
    agents = set(waiting.order_by().values_list("agent", flat=True).distinct()[:_MOST_SERVED])
    if len(agents) > 1 and (own := waiting.filter(pk=request_id).values("agent").first()):
        for agent in agents - {own["agent"]}:
            if oldest := waiting.filter(agent=agent).values_list("pk", flat=True).first():
                attempt(oldest, state, work)
    attempt(request_id, state, work)


def attempt(request_id: str, state: str, work: Callable[[Request], None]) -> None:
    """Do `work` if the request is in `state` and no other worker has it."""
    claimed = (
        unclaimed(state)
        .filter(pk=request_id)
        .update(attempts=F("attempts") + 1, claimed_until=timezone.now() + settings.LEASE)
    )
    if not claimed:
        return
    request = Request.objects.select_related("agent").get(pk=request_id)
    with about(request_id), suppress(Conflict):  # it was withdrawn, or expired, meanwhile
        if request.attempts > MAX_ATTEMPTS:
            fail(request_id, state, _gave_up("its worker died each time"))
            return
        try:
            work(request)
        except Paused:  # which is no attempt
            waiting = Request.objects.filter(pk=request_id, state=state)
            waiting.update(attempts=F("attempts") - 1, claimed_until=None)
        except Conflict:
            raise
        except Exception as error:
            logger.exception("Attempt %d on %s failed", request.attempts, request_id)
            if request.attempts == MAX_ATTEMPTS:
                fail(request_id, state, _gave_up(f"{type(error).__name__}; see the worker's log"))
            else:
                Request.objects.filter(pk=request_id, state=state).update(claimed_until=None)


def _gave_up(cause: str) -> str:
    return f"The service gave up after {MAX_ATTEMPTS} attempts ({cause}). Nothing was run."
