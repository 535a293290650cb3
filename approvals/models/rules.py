from django.conf import settings
from django.db import models
from django.urls import reverse

from approvals.models.fields import ExactJSONField
from approvals.models.jobs import Job
from approvals.models.versioned import Versioned


class Action(models.TextChoices):
    APPROVE = "approve", "Approve"
    DENY = "deny", "Deny"


class Rule(Versioned):
    KIND = "rule"
    DEFINED_BY = (
        "action",
        "agents",
        "tools",
        "clauses",
        "irreversible_ok",
        "partway_ok",
        "reason",
        "draft",
    )

    action = models.CharField(max_length=8, choices=Action)
    agents = ExactJSONField(default=list)  # agent names; empty means all
    tools = ExactJSONField(default=list)
    clauses = ExactJSONField(default=list)  # see clauz3._contracts.json_form
    irreversible_ok = models.BooleanField(default=False)
    partway_ok = models.BooleanField(default=False)  # may approve a program that can stop partway
    reason = models.TextField(blank=True)  # shown to the agent
    draft = models.BooleanField(default=False)  # imported, and not yet confirmed by an admin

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


class Trial(Job):
    """A draft rule, tried on `program` or else on past requests."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    definition = ExactJSONField()
    replacing = models.PositiveIntegerField(null=True)  # the version that the draft began from
    program = models.TextField(blank=True)
    verdict = ExactJSONField(null=True)
    requests = ExactJSONField(default=list)  # their ids, newest first
    done = models.PositiveIntegerField(default=0)
    findings = ExactJSONField(default=list)
    analysis = ExactJSONField(null=True)  # of the draft, as in a RuleAnalysis

    def __str__(self) -> str:
        return f"trial of {self.definition['name']}"

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.pk])


class RuleAnalysis(Job):
    """How the rules in force bear on each other. Only the latest is kept."""

    key = models.CharField(max_length=71, unique=True)  # a hash of the rules, lists and layers
    findings = ExactJSONField(default=dict)  # by rule, its `notes` and its last `change`

    class Meta(Job.Meta):
        verbose_name_plural = "rule analyses"

    def __str__(self) -> str:
        return "analysis of the rules"
