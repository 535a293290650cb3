import hmac

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from approvals.base import health, roles
from approvals.web.metrics import Collector


@login_not_required
@require_safe
def live(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"web": True})


@login_not_required
@require_safe
def ready(request: HttpRequest) -> HttpResponse:
    parts = health.readiness()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    from prometheus_client import exposition

    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    scraper = token and hmac.compare_digest(given.encode(), f"Bearer {token}".encode())
    if not scraper and not roles.may_audit(request.user):
        advice = "Send CLAUZ3_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(advice, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition.generate_latest(Collector()), "text/plain; version=0.0.4")


urlpatterns = [
    path("healthz", live),
    path("health", live),
    path("readyz", ready),
    path("metrics", metrics),
]
