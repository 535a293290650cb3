"""Periodically expires requests, ends lapsed runs, resends lost messages and deletes old data.

It is a plain loop and not a Celery task, since it must work when the broker or a worker does not.
"""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import OperationalError, close_old_connections
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import dispatch, health, layers, leases
from approvals.base.errors import Conflict
from approvals.base.sql import queries
from approvals.governance.rules import trials
from approvals.lifecycle import (
    attempts,
    counters,
    outbox,
    previews,
    reproving,
    retention,
    running,
    standing,
    voiding,
)
from approvals.lifecycle.moves import expire_if_overdue, overdue
from approvals.models import Check, Request, State, Trial
from approvals.services import checks
from approvals.services.audit import checkpoints

logger = logging.getLogger(__name__)


def sweep_until(stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            close_old_connections()
            sweep()
            health.beat("scheduler")
            all(dispatch.send(dispatch.Task(dispatch.PING, each), each) for each in health.queues())
            checkpoints.write_if_due()
        except (OSError, OperationalError) as error:  # no fault in our code, so no traceback
            logger.error("The sweep failed; the next one will try again: %s", error)
        except Exception:
            logger.exception("The sweep failed; the next one will try again")
        stop.wait(settings.SWEEP_INTERVAL.total_seconds())


def sweep() -> None:
    layers.refresh()
    _each(overdue(Request.objects.all()), expire_if_overdue)
    _each(Request.objects.filter(state=State.STANDING), standing.lapse_if_unsupported)
    _each(standing.stranded(), standing.fail_stranded)
    _each(voiding.waiting(), voiding.fail_if_void)
    lapsed = Request.objects.filter(state=State.RUNNING, run__lease_until__lte=timezone.now())
    _each(lapsed, running.interrupt_if_lapsed)
    for preview in previews.lapsed():
        previews.give_up(preview)
    for state, task in dispatch.FOR_STATE.items():
        attempts.resend(attempts.waiting(state), task)
    attempts.resend(reproving.due(Request.objects.all()), dispatch.PROVE_AGAIN)
    for kind, task in dispatch.FOR_JOB.items():
        due = leases.due(kind).order_by("due_at").values_list("pk", flat=True)
        all(dispatch.send(task, pk) for pk in due[: dispatch.RESEND_BATCH])
    Trial.objects.filter(created_at__lt=timezone.now() - trials.KEPT_FOR).delete()
    Check.objects.filter(created_at__lt=timezone.now() - checks.KEPT_FOR).delete()
    outbox.sweep()
    counters.compact()
    queries.clear_expired(timezone.now())
    _each(retention.due(), retention.erase)


def _each(requests: QuerySet[Request], action: Callable[[str], None]) -> None:
    for request_id in requests.values_list("pk", flat=True):
        try:
            with suppress(Conflict):  # someone else got there first
                action(request_id)
        except Exception:  # one bad request must not block the others on every sweep
            logger.exception("Could not sweep %s", request_id)
