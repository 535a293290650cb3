"""The list of standing approvals, each with its latest runs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle.moves import expire_overdue
from approvals.models import State
from approvals.web.access import person, role_required
from approvals.web.pages.paging import page_of
from approvals.web.pages.request.plan import plan_of
from approvals.web.pages.request.standing import usage_of

PAGE_SIZE = 20
_RUNS_SHOWN = 3


@never_cache
@require_safe
@role_required
def index(request: HttpRequest) -> HttpResponse:
    viewer = person(request)
    grants = visible_requests(viewer).filter(granted_at__isnull=False)
    expire_overdue(grants)
    ended = request.GET.get("tab") == "ended"
    if ended:
        found = grants.exclude(state=State.STANDING).order_by("-updated_at", "pk")
    else:
        found = grants.filter(state=State.STANDING).order_by("expires_at", "pk")
    page = page_of(found.defer("program", "search_text"), request.GET.get("page"), PAGE_SIZE)
    rows = [(each, plan_of(each), usage_of(each, viewer, _RUNS_SHOWN)) for each in page.rows]
    context = {"ended": ended, "page": page, "rows": rows}
    return render(request, "approvals/standing/index.html", context)


urlpatterns = [path("standing/", index, name="standing")]
