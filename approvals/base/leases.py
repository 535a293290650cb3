"""One worker at a time on a piece of work, and only so many attempts at it.

The work is a row: a request that waits for a worker, or a `Job`. Its model names in `LEASE` the
column that holds the time until which other workers must leave it alone. An attempt is counted
before the work starts, so one that kills its worker is counted too.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from approvals.base.errors import Paused
from approvals.base.sql import queries, rows
from approvals.models import Job, Request

logger = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Job | Request)
J = TypeVar("J", bound=Job)


class Failed(Exception):
    """An attempt failed, for a reason that people may be shown."""


def unleased(among: QuerySet[Row]) -> QuerySet[Row]:
    lease = among.model.LEASE
    return among.filter(Q(**{lease: None}) | Q(**{f"{lease}__lte": timezone.now()}))


def attempt(
    model: type[Row],
    wanted: Mapping[str, object],
    work: Callable[[Row], None],
    waits: Sequence[float],
    failed: Callable[[Row, str, bool], None],
) -> None:
    """Do `work` on the row whose fields are as `wanted`, unless another worker has it.

    After a failure, it can be tried again once the next of `waits` has passed, in seconds.
    `failed` is given the row, the cause, and whether that was the last attempt.
    """
    now, lease = timezone.now(), model.LEASE
    until = now + settings.LEASE
    if not (taken := rows.returning(model, queries.lease(model, lease, now, until, wanted))):
        return

    def if_still_ours(**values: object) -> None:
        model._default_manager.filter(**wanted, **{lease: until}).update(**values)

    [row] = taken
    try:
        if row.attempts > len(waits) + 1:
            raise Failed("Its worker died each time.")
        work(row)
    except Paused:  # A pause must not use up one of the attempts.
        if_still_ours(attempts=F("attempts") - 1, **{lease: timezone.now()})
    except Exception as error:
        if not isinstance(error, Failed):
            logger.exception("Attempt %d on %s failed", row.attempts, row)
            error = Failed(f"The service failed ({type(error).__name__}); see the worker's log.")
        remaining = waits[row.attempts - 1 :]
        failed(row, str(error), not remaining)
        if remaining:
            if_still_ours(**{lease: timezone.now() + timedelta(seconds=remaining[0])})


def due(kind: type[J]) -> QuerySet[J]:
    return unleased(kind._default_manager.filter(finished_at=None))


def held(job: J) -> QuerySet[J]:
    """The job's row, or nothing if it has finished or another worker has taken it over."""
    return type(job)._default_manager.filter(pk=job.pk, finished_at=None, due_at=job.due_at)


def renew(job: Job, **values: object) -> bool:
    """Extend the lease on a long step, and save `values`. Returns whether it was still ours."""
    until = timezone.now() + settings.LEASE
    if renewed := held(job).update(due_at=until, **values):
        job.due_at = until
    return bool(renewed)


def advance(kind: type[J], pk: int, step: Callable[[J], None], waits: Sequence[float]) -> bool:
    """Make one attempt at `step`, and save the job. Returns whether it needs another step."""
    more = False

    def save(job: J, **values: object) -> bool:
        """Returns False, and saves nothing, if another worker has taken over the job."""
        return bool(held(job).update(**values))

    def work(job: J) -> None:
        nonlocal more
        step(job)
        values = {field.attname: getattr(job, field.attname) for field in job._meta.fields}
        values |= {"attempts": 0, "error": "", "due_at": timezone.now()}
        more = save(job, **values) and job.finished_at is None

    def failed(job: J, cause: str, was_last: bool) -> None:
        save(job, error=cause, finished_at=timezone.now() if was_last else None)

    attempt(kind, {"pk": pk, "finished_at": None}, work, waits, failed)
    return more
