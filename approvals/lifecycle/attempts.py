"""Gives waiting requests to workers, counts the attempts, and resends lost messages."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import dispatch, leases
from approvals.base.errors import Conflict
from approvals.base.logs import about
from approvals.lifecycle.moves import fail
from approvals.models import Request, State

MAX_ATTEMPTS = 3
_MOST_SERVED = 20  # how many agents one task serves before its own request
_RESEND_AFTER_SWEEPS = 2


def waiting(state: str) -> QuerySet[Request]:
    """Requests in this state that a worker may take, which excludes held gateway actions."""
    released = {"held": False} if state == State.APPROVED else {}
    return Request.objects.filter(state=state, **released)


def take_turns(request_id: str, state: str, work: Callable[[Request], None]) -> None:
    """First serve one request of each other waiting agent, so a flood delays only its sender."""
    free = leases.unleased(waiting(state)).order_by("created_at")
    agents = set(free.order_by().values_list("agent", flat=True).distinct()[:_MOST_SERVED])
    if len(agents) > 1 and (own := free.filter(pk=request_id).values("agent").first()):
        for agent in agents - {own["agent"]}:
            if oldest := free.filter(agent=agent).values_list("pk", flat=True).first():
                attempt(oldest, state, work)
    attempt(request_id, state, work)


def attempt(request_id: str, state: str, work: Callable[[Request], None]) -> None:
    """Do `work` if the request is in `state` and no other worker has it."""

    def unless_settled(request: Request) -> None:
        with suppress(Conflict):  # it was withdrawn, or expired, meanwhile
            work(request)

    def failed(request: Request, cause: str, was_last: bool) -> None:
        if was_last:
            gave_up = f"Nothing was run: the service gave up after {MAX_ATTEMPTS} attempts."
            fail(request_id, state, f"{gave_up} {cause}")

    rows, no_waits = waiting(state).select_related("agent"), [0] * (MAX_ATTEMPTS - 1)
    with about(request_id), suppress(Conflict):
        leases.attempt(rows, request_id, unless_settled, no_waits, failed)


def resend(requests: QuerySet[Request], task: dispatch.Task) -> None:
    """Queue again the requests that have waited a while, in case their message was lost."""
    now = timezone.now()
    stale = now - _RESEND_AFTER_SWEEPS * settings.SWEEP_INTERVAL
    oldest = leases.unleased(requests).order_by("created_at")[: dispatch.RESEND_BATCH]
    for request_id, sent_at in oldest.values_list("pk", "sent_at"):
        if sent_at is None or sent_at <= stale:
            if not dispatch.send(task, request_id):
                return
            Request.objects.filter(pk=request_id).update(sent_at=now)
