from django.db import models


class AuditEvent(models.Model):
    """A `records.audit.Event`, field for field. Only `approvals.audit.log` writes one."""

    seq = models.BigIntegerField(primary_key=True)
    v = models.PositiveSmallIntegerField("format version")
    at = models.CharField(max_length=32)
    kind = models.CharField(max_length=64)
    actor = models.CharField(max_length=200)
    subject = models.CharField(max_length=200, db_index=True)
    content = models.TextField()
    content_hash = models.CharField(max_length=71)
    prev = models.CharField(max_length=71)
    hash = models.CharField(max_length=71)

    class Meta:
        ordering = ("seq",)

    def __str__(self) -> str:
        return f"{self.seq}: {self.kind}"
