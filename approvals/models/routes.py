from typing import Any

from django.db import models

from approvals.models.fields import ExactJSONField
from approvals.models.versioned import Versioned


class Reversibility(models.TextChoices):
    """Ordered from the least risky to the most. The gateway compares them by this order."""

    REVERSIBLE = "reversible"
    COMPENSATABLE = "compensatable"
    IRREVERSIBLE = "irreversible"


class Route(Versioned):
    """An upstream URL to which the gateway forwards actions, for agents that have its scope."""

    KIND = "route"
    DEFINED_BY = ("upstream", "scope", "reversibility", "audit", "headers", "signed")

    upstream = models.CharField(max_length=500)
    scope = models.CharField(max_length=100)
    reversibility = models.CharField(
        max_length=16, choices=Reversibility, default=Reversibility.IRREVERSIBLE
    )
    audit = models.BooleanField(default=False)  # if true, the reply is AUDIT instead of ACCEPT
    headers = ExactJSONField(default=list)  # names of extra headers to forward
    signed = models.BooleanField(default=False)  # if true, what it forwards carries our signature

    @property
    def definition(self) -> dict[str, Any]:
        """`signed` is left out if false, so a route from before that field keeps its digest."""
        definition = super().definition
        if not self.signed:
            del definition["signed"]
        return definition
