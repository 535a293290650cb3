from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from approvals.models.fields import ExactJSONField


class Agent(models.Model):
    name = models.SlugField(
        max_length=64, unique=True, help_text="Letters, digits, hyphens and underscores."
    )
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        related_name="agents",
        help_text="The person who answers for this agent.",
    )
    tools = ExactJSONField(null=True, editable=False)  # those that it may use; None for all
    scopes = ExactJSONField(default=list, editable=False)  # for the gateway's routes
    suspended_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("agent", args=[self.pk])

    @property
    def subject(self) -> str:
        """The agent's name in the audit log."""
        return f"agent:{self.name}"

    def may_use(self, tool: str) -> bool:
        return self.tools is None or tool in self.tools


class Token(models.Model):
    """An agent's credential. The secret is shown once, and only its hash is kept."""

    agent = models.ForeignKey(Agent, models.PROTECT, related_name="tokens")
    prefix = models.CharField(max_length=12, editable=False)  # to tell tokens apart
    sha256 = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(
        null=True, blank=True, help_text="Leave empty for a token that works until it is revoked."
    )
    revoked_at = models.DateTimeField(null=True, editable=False)
    # A token that was granted by OAuth stands for all the short-lived secrets of that grant.
    oauth_grant = models.CharField(max_length=32, null=True, unique=True, editable=False)  # noqa: DJ001
    client = models.CharField(max_length=400, default="", editable=False)  # who holds those

    def __str__(self) -> str:
        return f"{self.prefix}…"
