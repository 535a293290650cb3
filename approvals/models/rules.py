from django.db import models

from approvals.models.fields import ExactJSONField
from approvals.models.versioned import Versioned


class Action(models.TextChoices):
    APPROVE = "approve", "Approve"
    DENY = "deny", "Deny"


class Rule(Versioned):
    KIND = "rule"
    DEFINED_BY = ("action", "agents", "tools", "clauses", "irreversible_ok", "reason", "draft")

    action = models.CharField(max_length=8, choices=Action)
    agents = ExactJSONField(default=list)  # their names; none means all
    tools = ExactJSONField(default=list)
    clauses = ExactJSONField(default=list)  # see clauz3.plain
    irreversible_ok = models.BooleanField(default=False)
    reason = models.TextField(blank=True)  # which the agent is told
    draft = models.BooleanField(default=False)  # imported, and its tools not confirmed yet

    @property
    def status(self) -> str:
        return "draft" if self.draft else super().status


class NamedList(Versioned):
    KIND = "list"
    DEFINED_BY = ("entries",)

    entries = ExactJSONField(default=list)
    size = models.PositiveIntegerField(default=0, editable=False)
    digest = models.CharField(max_length=71, editable=False)  # of the entries

    class Meta(Versioned.Meta):
        verbose_name = "list"
