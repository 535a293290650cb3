import secrets
from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.models.previews import Preview
from approvals.models.requests import Request
from records import journal


def new_receipt_id() -> str:
    return f"rcp_{secrets.token_hex(12)}"


class Receipt(models.Model):
    """The signed approval. The other columns only repeat what `jws` says."""

    id = models.CharField(primary_key=True, max_length=28, default=new_receipt_id, editable=False)
    request = models.OneToOneField(Request, models.PROTECT, related_name="receipt")
    approved_by = ExactJSONField()
    preview = models.ForeignKey(  # the one that it pins
        Preview, models.PROTECT, null=True, related_name="+", db_index=False
    )
    issued_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    jws = models.TextField()

    def __str__(self) -> str:
        return self.id

    @property
    def approver(self) -> str:
        if self.approved_by["kind"] == "standing":
            return f"the standing approval of {' and '.join(self.approved_by['approvers'])}"
        if self.approved_by["kind"] != "person":
            return f"the {self.approved_by['kind']} “{self.approved_by['name']}”"
        return " and ".join(self.approved_by["people"])


class Run(models.Model):
    """One execution of a request. The one-to-one fields stop a receipt from being used twice."""

    request = models.OneToOneField(Request, models.PROTECT, related_name="run")
    receipt = models.OneToOneField(Receipt, models.PROTECT, related_name="run")
    worker = models.CharField(max_length=300)
    lease_until = models.DateTimeField()
    started_at = models.DateTimeField(default=timezone.now)
    stopped_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )

    finished_at = models.DateTimeField(null=True)
    code = models.CharField(max_length=40, blank=True)  # how it ended
    line = models.IntegerField(null=True)
    isolation = models.CharField(max_length=16, blank=True)
    output = ExactJSONField(default=str)
    result = ExactJSONField(null=True)  # what main returned
    not_reached = ExactJSONField(default=list)  # end-of-run guarantees, if it did not finish
    outcome = models.TextField(blank=True)  # signed, as a JWS

    def __str__(self) -> str:
        return f"run of {self.request_id}"

    def went_on_after(self, call: "Call") -> bool:
        """Whether the program continued after this call. Only for a run that has ended."""
        return self.code == "finished" or call.number < self._call_count

    @cached_property
    def _call_count(self) -> int:
        return self.calls.count()


class Call(models.Model):
    """A line of the journal, committed before the tool is called and completed after."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="calls", db_index=False)
    number = models.PositiveIntegerField()
    tool = models.CharField(max_length=255)
    line = models.IntegerField()
    arguments = models.TextField()  # exact JSON text, as the gate wrote it
    started_at = models.DateTimeField(default=timezone.now)

    finished_at = models.DateTimeField(null=True)
    answer = models.TextField(blank=True)  # exact JSON text too
    error = ExactJSONField(null=True)
    late = models.BooleanField(default=False)  # the result came after the outcome was signed
    known_failure = models.BooleanField(default=False)  # the error is a `ToolError`
    done_in = models.CharField(max_length=28, blank=True)  # if skipped: the request that made it

    # What a person found out about a call in doubt. The signed journal does not include it.
    happened = models.BooleanField(null=True)
    finding = models.TextField(blank=True)
    found_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )

    class Meta:
        ordering = ("run", "number")
        constraints = (
            models.UniqueConstraint(fields=["run", "number"], name="call_numbered_once"),
        )

    def __str__(self) -> str:
        return f"call {self.number}: {self.tool}"

    @property
    def status(self) -> str:
        if self.done_in:
            return "skipped"
        if self.finished_at is None:
            return "calling" if self.run.finished_at is None else "unknown"
        return "done" if self.error is None else "failed"

    @property
    def in_doubt(self) -> bool:
        """Whether the run ended without our knowing if this call took effect.

        If the run went on, the tool raised `ToolError`, which means that it knows the outcome.
        """
        if self.run.finished_at is None or self.status in ("done", "skipped"):
            return False
        return self.happened is None and not self.run.went_on_after(self)

    def as_record(self) -> journal.Call:
        return journal.Call(
            number=self.number,
            tool=self.tool,
            line=self.line,
            arguments=self.arguments,
            answer=self.answer or None,
            error=self.error,
            done_in=self.done_in or None,
        )
