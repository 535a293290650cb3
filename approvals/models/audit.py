from django.conf import settings
from django.db import models

from approvals.models.fields import ExactJSONField
from approvals.models.jobs import Job


class AuditEvent(models.Model):
    """A `records.audit.Event`, field for field. Only `approvals.base.audit.log` writes one."""

    seq = models.BigIntegerField(primary_key=True)
    v = models.PositiveSmallIntegerField("format version")
    at = models.CharField(max_length=32)
    kind = models.CharField(max_length=64)
    actor = models.CharField(max_length=200)
    subject = models.CharField(max_length=200, db_index=True)
    content = models.TextField(null=True)  # noqa: DJ001 (null once it is erased)
    content_hash = models.CharField(max_length=71)
    prev = models.CharField(max_length=71)
    hash = models.CharField(max_length=71)

    class Meta:
        ordering = ("seq",)

    def __str__(self) -> str:
        return f"{self.seq}: {self.kind}"


class Verification(Job):
    """A check of the stored chain, from its first event."""

    asked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    anchors = ExactJSONField(default=list)  # signed heads that must appear in the chain
    progress = ExactJSONField(default=dict)  # the saved state of a records.chain.Chain
    fault = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"verification {self.pk}"
