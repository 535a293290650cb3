from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.models.previews import Preview
from approvals.models.requests import Request


class Choice(models.TextChoices):
    APPROVE = "approve", "Approve"
    REJECT = "reject", "Reject"
    REQUEST_INFO = "request_info", "Request info"
    WITHDRAW = "withdraw", "Withdraw the approval"


class Decision(models.Model):
    request = models.ForeignKey(Request, models.PROTECT, related_name="decisions")
    reviewer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    choice = models.CharField(max_length=16, choices=Choice)
    digest = models.CharField(max_length=71)  # the request's digest, as the reviewer saw it
    comment = models.TextField(blank=True)
    overrides = ExactJSONField(default=dict)  # budgets that an admin overrode: name to version
    preview = models.ForeignKey(  # if they approved exactly its changes
        Preview, models.PROTECT, null=True, related_name="+", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"{self.choice} {self.request_id}"

    @property
    def verb(self) -> str:
        if self.preview_id:
            return "approved exactly a preview"
        past = {"approve": "approved", "reject": "rejected", "withdraw": "withdrew the approval"}
        return past.get(self.choice, "asked")

    @property
    def text(self) -> str:
        return self.comment


class Message(models.Model):
    """A reviewer's question or, with no reviewer, the agent's answer."""

    request = models.ForeignKey(Request, models.PROTECT, related_name="messages")
    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"{self.kind} on {self.request_id}"

    @property
    def kind(self) -> str:
        return "question" if self.reviewer_id else "answer"

    @property
    def verb(self) -> str:
        return "asked" if self.reviewer_id else "answered"

    @property
    def author(self) -> str:
        return self.reviewer.get_username() if self.reviewer else self.request.agent.name
