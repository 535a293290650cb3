"""Sends notifications: one at a time for each endpoint, and different endpoints in parallel."""

import logging
import threading

from django.utils import timezone

from approvals.base import endpoints, leases
from approvals.governance.policies import quorum
from approvals.models import Channel, Delivery, State
from approvals.services.notifications import chat, mail, webhooks

logger = logging.getLogger(__name__)

WAITS = (5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600)  # 23 hours in all

_busy: dict[str, threading.Lock] = {}


def send_next(key: str) -> bool:
    """Try the endpoint's oldest due delivery. Returns whether there is more to do at once."""
    if webhooks.is_resting(key):
        return False  # the sweeper goes on waking us
    due = leases.due(Delivery).filter(endpoint=key)
    lock = _busy.setdefault(key, threading.Lock())
    if not lock.acquire(blocking=False):
        return False  # another thread has this endpoint, and will look for more when done
    try:
        if pk := due.order_by("pk").values_list("pk", flat=True).first():
            leases.advance(Delivery, pk, _deliver, WAITS)
    finally:
        lock.release()
    return leases.due(Delivery).filter(endpoint=key).exists()


def _deliver(delivery: Delivery) -> None:
    endpoint = endpoints.find(delivery.endpoint)
    if endpoint is None:
        delivery.skipped = "Its endpoint is no longer configured."
    elif why := _why_pointless(delivery):
        delivery.skipped = why
    else:
        try:
            match endpoint.channel:
                case Channel.MAIL:
                    mail.send(delivery)
                case Channel.CHAT:
                    chat.send(delivery, endpoint.url)
                case Channel.WEBHOOK:
                    webhooks.send(delivery, endpoint.url)
        except leases.Failed as error:
            logger.warning("Could not send %s to %s: %s", delivery, endpoint.label, error)
            raise
        if delivery.skipped:
            logger.warning("Did not send %s to %s: %s", delivery, endpoint.label, delivery.skipped)
    delivery.finished_at = timezone.now()


def _why_pointless(delivery: Delivery) -> str | None:
    request, person = delivery.request, delivery.person
    if person and not (person.is_active and person.email):
        return "The person is deactivated, or has no address."
    if delivery.channel == Channel.WEBHOOK or delivery.state != State.PENDING:
        return None
    if request.state != State.PENDING or request.overdue:
        return "The request is no longer pending."
    alike = Delivery.objects.filter(request=request, endpoint=delivery.endpoint, person=person)
    if alike.filter(version__gt=delivery.version).exists():
        return "A later message replaces it."
    if person and not quorum.of(request).awaits(person):
        return "The person's approval is no longer awaited."
    return None
