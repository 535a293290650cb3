from django.db import models

from approvals.models.agents import Agent
from approvals.models.fields import ExactJSONField
from approvals.models.jobs import Job


class Check(Job):
    """A program that an agent wants proved without submitting it. It is never reviewed or run."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    program = models.TextField()
    inputs = ExactJSONField(null=True)  # None proves it for all possible inputs
    proof = ExactJSONField(null=True)
    barred_tools = ExactJSONField(default=list)
    suggestions = ExactJSONField(default=list)

    def __str__(self) -> str:
        return f"check {self.pk}"
