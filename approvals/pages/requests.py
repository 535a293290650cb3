"""The request page, and the decisions made on it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from approvals.lifecycle.moves import expire_if_overdue
from approvals.models import State
from approvals.pages.access import person, role_required
from approvals.pages.card import card
from approvals.pages.forms import DecisionForm
from approvals.people.roles import may_decide
from approvals.policies.remit import visible_requests

_WITH_A_WORKER = (State.PROVING, State.APPROVED, State.RUNNING)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@role_required
def show(request: HttpRequest, id: str) -> HttpResponse:
    visible = visible_requests(request.user).select_related("receipt", "run")
    approval = get_object_or_404(visible, pk=id)
    if approval.overdue:
        expire_if_overdue(id)

    form, status = DecisionForm(), 200
    if request.method == "POST":
        form = DecisionForm(request.POST)
        status = form.apply(id, person(request))
        if not form.errors:
            return redirect(approval)

    approval = visible.prefetch_related("messages__reviewer", "run__calls").get(pk=id)
    context = {
        **card(approval),
        "form": form,
        "can_decide": approval.in_review and may_decide(request.user),
        "decision": approval.decisions.select_related("reviewer").last(),
    }
    response = render(request, "approvals/request.html", context, status=status)
    if approval.state in _WITH_A_WORKER and not form.errors:
        response["Refresh"] = "1"
    return response
