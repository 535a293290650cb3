from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Background work other than proving or running a request. See `approvals.base.leases`."""

    LEASE = "due_at"

    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)  # pushed back while a worker has it
    attempts = models.PositiveSmallIntegerField(default=0)  # reset after each successful step
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)  # of the last attempt

    class Meta:
        abstract = True
        indexes = (
            models.Index(
                fields=["due_at"], condition=models.Q(finished_at=None), name="%(class)s_due"
            ),
        )
