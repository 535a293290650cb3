from django.conf import settings
from django.db import models
from django.utils import timezone

from approvals.models.fields import ExactJSONField
from approvals.models.versioned import Versioned


class Policy(Versioned):
    """Who must approve the requests of some agents, or those that can call some tools."""

    KIND = "policy"
    DEFINED_BY = (
        *("agents", "tools", "group", "approvals"),
        *("owner_barred", "needs_preview", "rules_may_approve"),
    )

    agents = ExactJSONField(default=list)  # agent names; empty means all
    tools = ExactJSONField(default=list)  # tool ids; empty means all
    group = models.CharField(max_length=150, blank=True)  # blank for any reviewer
    approvals = models.PositiveSmallIntegerField(default=1)
    owner_barred = models.BooleanField(default=False)
    needs_preview = models.BooleanField(default=False)  # an approval must pin one
    rules_may_approve = models.BooleanField(default=False)

    class Meta(Versioned.Meta):
        verbose_name_plural = "policies"

    @property
    def needs_people(self) -> bool:
        strict = self.approvals > 1 or self.owner_barred or self.needs_preview
        return strict and not self.rules_may_approve


class Pause(models.Model):
    """While a row exists, no run starts or makes a call."""

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    since = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"paused by {self.by}"
