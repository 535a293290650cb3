from datetime import UTC, datetime
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.models.fields import ExactJSONField


class Versioned(models.Model):
    """Something that admins define. Only `approvals.governance.versions` saves or deletes one.

    Its name never changes, since receipts and the audit log know it by that.
    """

    KIND: ClassVar[str]
    DEFINED_BY: ClassVar[tuple[str, ...]]

    name = models.CharField(max_length=100, unique=True)
    version = models.PositiveIntegerField(default=0, editable=False)
    enabled = models.BooleanField(default=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse(self.KIND, args=[self.pk])

    @property
    def status(self) -> str:
        if not self.enabled:
            return "off"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "on"

    @property
    def definition(self) -> dict[str, Any]:
        return {
            "name": self.name,
            **{field: getattr(self, field) for field in self.DEFINED_BY},
            "enabled": self.enabled,
            "expires_at": self.expires_at and self.expires_at.astimezone(UTC).isoformat(),
        }


class Revision(models.Model):
    """One version of a `Versioned`, kept for ever. A deletion is a version with no definition."""

    kind = models.CharField(max_length=16)
    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField()
    definition = ExactJSONField(null=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("-id",)
        constraints = (
            models.UniqueConstraint(fields=["kind", "name", "version"], name="version_made_once"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.name}, version {self.version}"

    @property
    def expires_at(self) -> datetime | None:
        written = self.definition and self.definition["expires_at"]
        return datetime.fromisoformat(written) if written else None
