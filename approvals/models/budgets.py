from django.db import models

from approvals.models.agents import Agent
from approvals.models.fields import ExactJSONField
from approvals.models.requests import Request
from approvals.models.versioned import Versioned

BOUNDLESS = 10**15  # stands for "no limit". Caps are below it, and sums fit in the database


class Budget(Versioned):
    """A cap on the total charged within a rolling window of time."""

    KIND = "budget"
    DEFINED_BY = ("tools", "sum", "cap", "window_seconds", "agents", "shared")

    tools = ExactJSONField(default=list)
    sum = models.CharField(max_length=100, blank=True)  # the parameter to total; blank counts calls
    cap = models.PositiveBigIntegerField()
    window_seconds = models.PositiveIntegerField()
    agents = ExactJSONField(default=list)  # agent names; empty means all
    shared = models.BooleanField(default=False)  # one cap for all the agents, not one each


class Charge(models.Model):
    """A request's use of one tool: the amount reserved and then, once settled, the amount used.

    Every approval makes charges, even with no budget, so that a new budget counts earlier use.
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
