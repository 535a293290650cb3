from django.db import models

from approvals.models.fields import ExactJSONField
from approvals.models.versioned import Versioned


class Reversibility(models.TextChoices):
    """From the weakest claim to the strongest."""

    REVERSIBLE = "reversible"
    COMPENSATABLE = "compensatable"
    IRREVERSIBLE = "irreversible"


class Route(Versioned):
    """Where the gateway forwards the actions of agents that have a scope."""

    KIND = "route"
    DEFINED_BY = ("upstream", "scope", "reversibility", "audit", "headers")

    upstream = models.CharField(max_length=500)
    scope = models.CharField(max_length=100)
    reversibility = models.CharField(
        max_length=16, choices=Reversibility, default=Reversibility.IRREVERSIBLE
    )
    audit = models.BooleanField(default=False)  # what it forwards is flagged
    headers = ExactJSONField(default=list)  # forwarded beside the usual ones
