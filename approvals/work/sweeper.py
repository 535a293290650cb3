"""Finds in the database whatever time or a crash has left undone.

It is a plain loop and not a Celery task, since it must work when the broker or a worker does not.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import close_old_connections
from django.db.models import QuerySet
from django.utils import timezone

from approvals import layers
from approvals.audit import checkpoints, retention
from approvals.errors import Conflict
from approvals.lifecycle import reproving, running
from approvals.lifecycle.moves import expire_if_overdue, overdue
from approvals.models import Check, Request, State, Trial
from approvals.models.requests import IN_REVIEW
from approvals.notifications import outbox
from approvals.operations import health
from approvals.rules import trials
from approvals.work import checks, claims, dispatch, jobs

logger = logging.getLogger(__name__)

RESEND_AFTER_SWEEPS = 2
RESEND_BATCH = 200  # oldest first, so a long backlog is not queued over and over in full


def sweep_until(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            close_old_connections()
            sweep()
            health.beat("scheduler")
            all(dispatch.send(dispatch.Task(dispatch.PING, each), each) for each in health.queues())
            checkpoints.write_if_due()
        except Exception:
            logger.exception("The sweep failed; the next one will try again")
        stop.wait(settings.SWEEP_INTERVAL.total_seconds())


def sweep() -> None:
    layers.refresh()
    _each(overdue(Request.objects.all()), expire_if_overdue)
    lapsed = Request.objects.filter(state=State.RUNNING, run__lease_until__lte=timezone.now())
    _each(lapsed, running.interrupt_if_lapsed)
    for state, task in dispatch.FOR_STATE.items():
        _resend(claims.unclaimed(state), task)
    for state in IN_REVIEW:
        _resend(reproving.due(claims.unclaimed(state)), dispatch.PROVE_AGAIN)
    for kind, task in dispatch.FOR_JOB.items():
        due = jobs.due(kind).order_by("due_at").values_list("pk", flat=True)
        all(dispatch.send(task, pk) for pk in due[:RESEND_BATCH])
    Trial.objects.filter(created_at__lt=timezone.now() - trials.KEPT_FOR).delete()
    Check.objects.filter(created_at__lt=timezone.now() - checks.KEPT_FOR).delete()
    outbox.sweep()
    _each(retention.due(), retention.erase)


def _each(requests: QuerySet[Request], action: Callable[[str], None]) -> None:
    for request_id in requests.values_list("pk", flat=True):
        try:
            with suppress(Conflict):  # someone else got there first
                action(request_id)
        except Exception:  # it is here again next time, and must not hold up the rest each time
            logger.exception("Could not sweep %s", request_id)


def _resend(waiting: QuerySet[Request], task: dispatch.Task) -> None:
    now = timezone.now()
    stale = now - RESEND_AFTER_SWEEPS * settings.SWEEP_INTERVAL
    oldest = waiting.order_by("created_at")[:RESEND_BATCH]
    for request_id, sent_at in oldest.values_list("pk", "sent_at"):
        if sent_at is None or sent_at <= stale:
            if not dispatch.send(task, request_id):
                return
            Request.objects.filter(pk=request_id).update(sent_at=now)
