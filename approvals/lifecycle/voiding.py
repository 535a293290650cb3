"""Fails an approved request as soon as its approval no longer holds, and not only at its start.

Otherwise one that waits, for a pause or for its caller, would seem good, and could come back.
"""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from approvals.base import governed
from approvals.base.errors import Conflict
from approvals.lifecycle.moves import locked, move, not_run
from approvals.lifecycle.revalidation import ROUTE_CHANGED, agent_obstacle, digest_matches
from approvals.models import Agent, Request, State


def waiting() -> QuerySet[Request]:
    return Request.objects.filter(state=State.APPROVED)


def fail_if_void(request_id: str) -> None:
    if not _why_void(Request.objects.get(pk=request_id)):  # no locks yet, since nearly all hold
        return
    with suppress(Conflict), locked(request_id, State.APPROVED) as request, governed.held():
        if why := _why_void(request):
            move(request, State.FAILED, None, not_run(why))


def after_changing(agent: Agent) -> None:
    """It waits for the commit, since no request may be locked after governance."""

    def look() -> None:
        for each in waiting().filter(agent=agent).values_list("pk", flat=True):
            fail_if_void(each)

    transaction.on_commit(look)


def _why_void(request: Request) -> str | None:
    if request.route and not digest_matches(request):
        return f"{ROUTE_CHANGED.why}, so the approval is void"
    found = agent_obstacle(request)
    return found.why if found else None
