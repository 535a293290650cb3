import secrets
from typing import Literal

from django.conf import settings
from django.db import models

from approvals.models.fields import ExactJSONField
from approvals.models.jobs import Job
from approvals.models.requests import Request
from records.receipts import Pin


def new_preview_id() -> str:
    return f"prv_{secrets.token_hex(12)}"


class Preview(Job):
    """A run of a request with every change held back. Nothing in it may reach the agent.

    If it failed, `error` says why.
    """

    id = models.CharField(primary_key=True, max_length=28, default=new_preview_id, editable=False)
    request = models.ForeignKey(Request, models.PROTECT, related_name="previews")
    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    prover = models.PositiveIntegerField()  # the request's, at the time. A newer one voids it
    jws = models.TextField()  # its signed receipt
    salt = models.CharField(max_length=64)  # see records.receipts.Pin

    code = models.CharField(max_length=40, blank=True)  # how it ended, as for a run
    line = models.IntegerField(null=True)
    count = models.PositiveIntegerField(default=0)  # of changes, kept up to date while it runs
    calls = ExactJSONField(default=list)  # see runner.previews.Previewing
    skipped = ExactJSONField(default=list)  # likewise, those that an earlier run has made
    warnings = ExactJSONField(default=list)  # the tools' own
    difference = ExactJSONField(null=True)  # if the run that was pinned to it differed: where

    def __str__(self) -> str:
        return self.id

    @property
    def state(self) -> Literal["running", "done", "failed"]:
        if self.finished_at is None:
            return "running"
        return "failed" if self.error else "done"

    @property
    def complete(self) -> bool:
        return self.code == "finished"

    @property
    def clock(self) -> int:
        return int(self.created_at.timestamp())

    @property
    def pin(self) -> Pin:
        return Pin(
            id=self.id, salt=self.salt, clock=self.clock, complete=self.complete, calls=self.calls
        )
