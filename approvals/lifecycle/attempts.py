"""Gives waiting requests to workers, counts the attempts, and resends lost messages."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import dispatch, governed, leases
from approvals.base.errors import Conflict
from approvals.base.logs import about
from approvals.lifecycle.moves import fail
from approvals.models import Request, State

MAX_ATTEMPTS = 3
_RESEND_AFTER_SWEEPS = 2


def waiting(state: str) -> QuerySet[Request]:
    """Requests in this state that a worker may take, which excludes held gateway actions."""
    return Request.objects.filter(**_ready_in(state))


def _ready_in(state: str) -> dict[str, object]:
    return {"state": state, "held": False} if state == State.APPROVED else {"state": state}


def attempt(request_id: str, state: str, work: Callable[[Request], None]) -> None:
    """Do `work` if the request is in `state` and no other worker has it."""

    def unless_settled(request: Request) -> None:
        # The conflict is that it was withdrawn, or expired, meanwhile.
        with governed.at(governed.version()), suppress(Conflict):
            request.agent = governed.agent(request.agent_id)
            work(request)

    def failed(request: Request, cause: str, was_last: bool) -> None:
        if was_last:
            gave_up = f"Nothing was run: the service gave up after {MAX_ATTEMPTS} attempts."
            fail(request_id, state, f"{gave_up} {cause}")

    wanted, no_waits = {"pk": request_id, **_ready_in(state)}, [0] * (MAX_ATTEMPTS - 1)
    with about(request_id), suppress(Conflict):
        leases.attempt(Request, wanted, unless_settled, no_waits, failed)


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
