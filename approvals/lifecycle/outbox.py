"""Queues notifications of a state change, as rows in its transaction. A worker sends them."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from approvals.base import dispatch, endpoints, leases
from approvals.governance.policies import quorum
from approvals.models import Channel, Choice, Delivery, Request, State

KEPT_FOR = timedelta(days=14)


def deliveries(request: Request, was: str) -> list[Delivery]:
    """The notifications for a request that is leaving the state `was`. The caller saves them."""
    return [
        Delivery(
            request=request,
            was=was,
            state=request.state,
            version=request.version,
            channel=endpoint.channel,
            endpoint=endpoint.key,
            person=person,
        )
        for endpoint in endpoints.configured()
        for person in _audience(endpoint.channel, request, was)
    ]


def wake_for(saved: Sequence[Delivery]) -> None:
    for key in dict.fromkeys(each.endpoint for each in saved):
        dispatch.send_on_commit(dispatch.NOTIFY, key)


def sweep() -> None:
    """Delete old deliveries, and send one message per endpoint, so no backlog delays the others."""
    Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    if endpoints.configured():  # with no endpoints, no notification worker runs
        waiting = leases.due(Delivery).values_list("endpoint", flat=True).distinct()
        all(dispatch.send(dispatch.NOTIFY, key) for key in waiting)


def _audience(channel: Channel, request: Request, was: str) -> Sequence[User | None]:
    """Who to notify. None means the chat or webhook endpoint itself, rather than a person."""
    if was == State.PROVING and request.state not in (State.PENDING, State.APPROVED):
        return []  # it ended before review, so only its agent needs to know
    if channel == Channel.WEBHOOK:
        return [None]
    grant_ended = was == State.STANDING
    if not grant_ended and request.state not in (State.PENDING, State.FAILED, State.INTERRUPTED):
        return []
    if channel == Channel.CHAT:
        return [None]
    if request.state == State.PENDING:
        people = quorum.awaited(request)
    else:  # Whoever approved a grant, or exactly a preview, is told that it no longer holds.
        approvals = request.decisions.filter(choice=Choice.APPROVE).select_related("reviewer")
        told = [each.reviewer for each in approvals if grant_ended or each.preview_id]
        people = list(dict.fromkeys([request.agent.owner, *told]))
    return [each for each in people if each.is_active and each.email]
