from django.db import models


class Heartbeat(models.Model):
    """When a part of the service last showed that it works."""

    part = models.CharField(primary_key=True, max_length=32)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.part


class Tally(models.Model):
    """One metric's count for one label. It is in the database so that all processes share it."""

    metric = models.CharField(max_length=32)
    label = models.CharField(max_length=32)
    count = models.BigIntegerField()
    total = models.FloatField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = (models.UniqueConstraint(fields=["metric", "label"], name="one_tally"),)

    def __str__(self) -> str:
        return f"{self.metric} {self.label}"
