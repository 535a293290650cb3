"""Claiming, retrying and giving up on a `Job`."""

import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from approvals.models import Job

logger = logging.getLogger(__name__)

J = TypeVar("J", bound=Job)


class Failed(Exception):
    """An attempt failed, for a reason that people may be shown."""


def due(kind: type[J]) -> QuerySet[J]:
    return kind._default_manager.filter(finished_at=None, due_at__lte=timezone.now())


def attempt(kind: type[J], pk: int, work: Callable[[J], None], waits: Sequence[float]) -> bool:
    """Let `work` change the job, and save it. Returns whether there is more to do at once.

    After a failure it is due again in each of `waits` seconds in turn, and is then given up.
    """
    lease = timezone.now() + settings.LEASE
    if not due(kind).filter(pk=pk).update(attempts=F("attempts") + 1, due_at=lease):
        return False
    ours = kind._default_manager.filter(pk=pk, due_at=lease)
    job = ours.get()
    try:
        if job.attempts > len(waits) + 1:
            raise Failed("Its worker died each time.")
        work(job)
    except Exception as error:
        if not isinstance(error, Failed):
            logger.exception("Attempt %d on %s failed", job.attempts, job)
            error = Failed(f"The service failed ({type(error).__name__}); see the worker's log.")
        now, wait = timezone.now(), waits[job.attempts - 1 :]
        when = {"due_at": now + timedelta(seconds=wait[0])} if wait else {"finished_at": now}
        ours.update(error=str(error), **when)
        return False
    job.attempts, job.error, job.due_at = 0, "", timezone.now()
    values = {field.attname: getattr(job, field.attname) for field in job._meta.fields}
    return bool(ours.update(**values)) and job.finished_at is None
