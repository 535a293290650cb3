"""Pages that refresh themselves. htmx polls with a stamp, and gets 204 if nothing changed."""

import hashlib
from typing import Any

from django import shortcuts
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from approvals.base import governed, roles


def render(
    request: HttpRequest, template: str, context: dict[str, Any], shown: object, status: int = 200
) -> HttpResponse:
    """`shown` is data that changes whenever the page would, governance and the clock aside."""
    minute = timezone.now().replace(second=0, microsecond=0)  # time left is shown in minutes
    stamp = hashlib.sha256(repr([shown, minute, governed.version()]).encode()).hexdigest()[:16]
    if request.headers.get("Clauz3-Stamp") == stamp:
        return HttpResponse(status=204)
    return shortcuts.render(request, template, context | {"stamp": stamp}, status=status)


@login_not_required  # To be sent to sign in would cost them a form that they are filling in.
@never_cache
@require_safe
def banner(request: HttpRequest) -> HttpResponse:
    """What every page polls, to say whether all runs are paused."""
    if not roles.roles_of(request.user):
        return HttpResponse(status=204)
    return render(request, "approvals/banner.html", {}, None)


urlpatterns = [path("banner/", banner, name="banner")]
