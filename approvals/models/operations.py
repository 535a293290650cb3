from django.db import models


class Heartbeat(models.Model):
    """When a part of the service last showed that it works."""

    part = models.CharField(primary_key=True, max_length=32)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.part


class Tally(models.Model):
    """A part of one metric's count for one label. All processes add to these."""

    metric = models.CharField(max_length=32)
    label = models.CharField(max_length=32)
    count = models.BigIntegerField()
    total = models.FloatField()

    class Meta:
        verbose_name_plural = "tallies"

    def __str__(self) -> str:
        return f"{self.metric} {self.label}"
