"""Pages that refresh themselves. htmx polls with a stamp, and gets 204 if nothing changed."""

import hashlib
from typing import Any

from django import shortcuts
from django.http import HttpRequest, HttpResponse
from django.utils import timezone


def render(
    request: HttpRequest, template: str, context: dict[str, Any], shown: object, status: int = 200
) -> HttpResponse:
    """`shown` is data that changes whenever the page would."""
    minute = timezone.now().replace(second=0, microsecond=0)  # time left is shown in minutes
    stamp = hashlib.sha256(repr([shown, minute]).encode()).hexdigest()[:16]
    if request.headers.get("Clauz3-Stamp") == stamp:
        return HttpResponse(status=204)
    return shortcuts.render(request, template, context | {"stamp": stamp}, status=status)
