from django.db import models

from approvals.models.agents import Agent
from approvals.models.fields import ExactJSONField
from approvals.models.requests import Request
from approvals.models.versioned import Versioned

BOUNDLESS = 10**15  # caps stay below this, so the database can add amounts up


class Budget(Versioned):
    """A cap on the charges of a rolling window."""

    KIND = "budget"
    DEFINED_BY = ("tools", "sum", "cap", "window_seconds", "agents", "shared")

    tools = ExactJSONField(default=list)
    sum = models.CharField(max_length=100, blank=True)  # the parameter to add up, or else calls
    cap = models.PositiveBigIntegerField()
    window_seconds = models.PositiveIntegerField()
    agents = ExactJSONField(default=list)  # their names; none means all
    shared = models.BooleanField(default=False)  # one cap for them together, or one each


class Charge(models.Model):
    """What a request may use of one tool and then, once settled, what it did use.

    Every approval has these, budget or not, so a new budget starts with its window's history.
    """

    request = models.ForeignKey(Request, models.PROTECT, related_name="charges")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    tool = models.CharField(max_length=255)
    sum = models.CharField(max_length=100, blank=True)
    amount = models.PositiveBigIntegerField()  # BOUNDLESS if the prover found no limit
    settled_at = models.DateTimeField(null=True)

    class Meta:
        indexes = (models.Index(fields=["tool", "sum", "settled_at"], name="charge_by_time"),)

    def __str__(self) -> str:
        return f"{self.amount} {self.sum or 'calls'} of {self.tool}"
