from django.core.paginator import Paginator
from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from approvals.lifecycle.moves import expire_overdue
from approvals.models import State
from approvals.models.requests import IN_REVIEW
from approvals.pages.access import role_required
from approvals.policies.remit import visible_requests

PAGE_SIZE = 25


@require_safe
@role_required
def inbox(request: HttpRequest) -> HttpResponse:
    proved = visible_requests(request.user).filter(proved=True).defer("program", "inputs")
    expire_overdue(proved)
    # What a reviewer can act on comes first, and of that, what has waited longest.
    waiting = proved.filter(state__in=IN_REVIEW).order_by(
        Case(When(state=State.PENDING, then=0), default=1), "created_at"
    )
    history = proved.exclude(state__in=IN_REVIEW)
    return render(
        request,
        "approvals/inbox.html",
        {
            "waiting": Paginator(waiting, PAGE_SIZE).get_page(request.GET.get("waiting")),
            "history": Paginator(history, PAGE_SIZE).get_page(request.GET.get("history")),
        },
    )
