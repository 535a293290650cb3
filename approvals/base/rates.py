"""Limits on how often someone may make something."""

import math
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from approvals.base.errors import TooFast

MINUTE = timedelta(minutes=1)


def check(made: QuerySet[Any], limit: int, rule: str) -> None:
    """Raises `TooFast`, with the `rule` and how long to wait, if `limit` were made in a minute."""
    now = timezone.now()
    recent = made.filter(created_at__gt=now - MINUTE).values_list("created_at", flat=True)
    for oldest in recent.order_by("-created_at")[limit - 1 : limit]:
        wait = math.ceil((oldest + MINUTE - now).total_seconds())
        raise TooFast(f"{rule} Wait {wait} s.", wait)
