"""Who is told of a move. The rows are written in its transaction, and a worker sends them."""

from collections.abc import Sequence
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from approvals.base import dispatch, endpoints, leases
from approvals.governance.policies import quorum
from approvals.models import Channel, Delivery, Request, State

KEPT_FOR = timedelta(days=14)


def announce(request: Request, was: str) -> None:
    """Call this with a request that has just moved."""
    for endpoint in endpoints.configured():
        rows = Delivery.objects.bulk_create(
            Delivery(
                request=request,
                was=was,
                state=request.state,
                version=request.version,
                channel=endpoint.channel,
                endpoint=endpoint.key,
                person=person,
            )
            for person in _audience(endpoint.channel, request, was)
        )
        if rows:
            dispatch.send_on_commit(dispatch.NOTIFY, endpoint.key)


def sweep() -> None:
    """Wake each endpoint once, so that the backlog of a dead one crowds out no other."""
    Delivery.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
    if endpoints.configured():  # or else there is no notifier to wake
        waiting = leases.due(Delivery).values_list("endpoint", flat=True).distinct()
        all(dispatch.send(dispatch.NOTIFY, key) for key in waiting)


def _audience(channel: Channel, request: Request, was: str) -> Sequence[User | None]:
    """None stands for whoever listens at the endpoint."""
    if was == State.PROVING and request.state not in (State.PENDING, State.APPROVED):
        return []  # it ended before it was anyone's concern but the agent's
    if channel == Channel.WEBHOOK:
        return [None]
    if request.state not in (State.PENDING, State.FAILED, State.INTERRUPTED):
        return []
    if channel == Channel.CHAT:
        return [None]
    people = quorum.awaited(request) if request.state == State.PENDING else [request.agent.owner]
    return [each for each in people if each.is_active and each.email]
