from django.conf import settings
from django.db import models


class PasswordLink(models.Model):
    """Lets a person choose a password, once. Only the hash of its secret is kept."""

    person = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="link")
    sha256 = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.person}"
