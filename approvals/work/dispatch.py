"""Wake a worker. A message carries only an id, and losing or repeating one does no harm."""

import logging
from functools import partial
from typing import NamedTuple

from celery import current_app
from django.db import transaction

from approvals.models import Request, State

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    task: str
    queue: str


PROVE = Job("approvals.prove", "proofs")
RUN = Job("approvals.run", "runs")
JOBS: dict[str, Job] = {State.PROVING: PROVE, State.APPROVED: RUN}


def send_on_commit(request: Request) -> None:
    if job := JOBS.get(request.state):
        transaction.on_commit(partial(send, job, request.id))


def send(job: Job, request_id: str) -> bool:
    try:
        current_app.send_task(job.task, [request_id], queue=job.queue, ignore_result=True)
    except Exception as error:  # whatever ails the broker, the request is safe in the database
        logger.warning("Could not queue %s, so the sweeper will: %s", request_id, error)
        return False
    return True
