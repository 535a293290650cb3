from django.db import models

from approvals.models.agents import Agent
from approvals.models.fields import ExactJSONField
from approvals.models.jobs import Job


class Check(Job):
    """A program that is proved for its agent's eyes alone. Nothing comes of it."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    program = models.TextField()
    inputs = ExactJSONField(null=True)  # None for all their values
    proof = ExactJSONField(null=True)
    barred_tools = ExactJSONField(default=list)
    suggestions = ExactJSONField(default=list)

    def __str__(self) -> str:
        return f"check {self.pk}"
