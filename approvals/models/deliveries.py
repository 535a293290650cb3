from django.conf import settings
from django.db import models

from approvals.models.jobs import Job
from approvals.models.requests import Request, State


class Channel(models.TextChoices):
    MAIL = "mail"
    CHAT = "chat"
    WEBHOOK = "webhook"


class Delivery(Job):
    """One notification, for one person or endpoint. See `approvals.services.notifications`."""

    request = models.ForeignKey(Request, models.PROTECT, related_name="deliveries")
    was = models.CharField(max_length=16, choices=State)
    state = models.CharField(max_length=16, choices=State)
    version = models.PositiveIntegerField()  # the request's version just after the change

    channel = models.CharField(max_length=8, choices=Channel)
    endpoint = models.CharField(max_length=32)  # a hash, since its URL is a secret
    person = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+"
    )
    skipped = models.CharField(max_length=100, blank=True)  # the reason, if it was not sent

    class Meta(Job.Meta):
        verbose_name_plural = "deliveries"
        indexes = (*Job.Meta.indexes, models.Index(fields=["created_at"], name="delivery_by_time"))  # type: ignore[assignment]

    def __str__(self) -> str:
        return f"{self.channel} about {self.request_id}"

    @property
    def event_id(self) -> str:
        """The same for each attempt, so that a receiver can drop repeats."""
        return f"msg_{self.request_id.removeprefix('clr_')}_{self.version}"

    @property
    def status(self) -> str:
        if self.finished_at is None:
            return "retrying" if self.error else "waiting"
        return "given up" if self.error else "skipped" if self.skipped else "sent"
