"""Wake a worker. A message carries only an id, and losing or repeating one does no harm."""

import logging
from functools import partial
from typing import NamedTuple

from celery import current_app
from django.db import transaction

from approvals.models import Check, Job, Preview, Request, RuleAnalysis, State, Trial, Verification

logger = logging.getLogger(__name__)


class Task(NamedTuple):
    name: str
    queue: str


PROVE = Task("approvals.prove", "proofs")
PROVE_AGAIN = Task("approvals.prove_again", "proofs")
RUN = Task("approvals.run", "runs")
PREVIEW = Task("approvals.preview", "runs")  # only run workers have the tools' secrets
TRY = Task("approvals.try", "proofs")
ANALYSE = Task("approvals.analyse", "proofs")
VERIFY = Task("approvals.verify", "proofs")
CHECK = Task("approvals.check", "proofs")
PING = "approvals.ping"
NOTIFY = Task("approvals.notify", "notifications")  # takes an endpoint's key as its id
RESEND_BATCH = 200  # per sweep, oldest first, so a long backlog is not queued again in full
FOR_STATE: dict[str, Task] = {State.PROVING: PROVE, State.APPROVED: RUN}
FOR_JOB: dict[type[Job], Task] = {
    Check: CHECK,
    Preview: PREVIEW,
    RuleAnalysis: ANALYSE,
    Trial: TRY,
    Verification: VERIFY,
}


def wake_for(request: Request) -> None:
    if (task := FOR_STATE.get(request.state)) and not (task is RUN and request.held):
        send_on_commit(task, request.id)


def send_on_commit(task: Task, pk: str | int) -> None:
    transaction.on_commit(partial(send, task, pk))


def send(task: Task, pk: str | int) -> bool:
    try:
        current_app.send_task(task.name, [pk], queue=task.queue, ignore_result=True)
    except Exception as error:  # the work is safe in the database, whatever the broker's fault
        logger.warning("Could not queue %s for %s, so the sweeper will: %s", task.name, pk, error)
        return False
    return True
