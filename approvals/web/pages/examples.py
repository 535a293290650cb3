"""The action that submits the examples, and what became of them. Both exist only in a demo."""

from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST, require_safe

from approvals.base import roles
from approvals.base.errors import Refusal
from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle.moves import MOVES
from approvals.services.demo.examples import EXAMPLES, submit_all
from approvals.web.access import View, role_required
from approvals.web.pages import live

_SUBMITTED = (
    "The demo agent submitted three programs. Two come here once they are proved. "
    'The third breaks its own guarantee, so it never does: <a href="{}">see why</a>.'
)


def _demo_only(view: View[[]]) -> View[[]]:
    @wraps(view)
    def checked(request: HttpRequest, /) -> HttpResponseBase:
        if not settings.DEMO:
            raise Http404
        return view(request)

    return checked


@_demo_only
@require_POST
def try_examples(request: HttpRequest) -> HttpResponse:
    if not roles.may_decide(request.user):
        raise PermissionDenied("Only reviewers and admins can try the examples.")
    try:
        submit_all()
        messages.success(request, format_html(_SUBMITTED, reverse("examples")))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("inbox")


@_demo_only
@require_safe
@role_required
def show(request: HttpRequest) -> HttpResponse:
    latest = {example: example.latest() for example in EXAMPLES}
    made = [each for each in latest.values() if each]
    visible = visible_requests(request.user).filter(pk__in=[each.pk for each in made])
    context = {
        "examples": latest.items(),
        "visible": set(visible.values_list("pk", flat=True)),
        "unsettled": any(each.state in MOVES for each in made),
        "may_decide": roles.may_decide(request.user),
    }
    shown = [(each.pk, each.version) for each in made]
    return live.render(request, "approvals/demo/examples.html", context, shown)


urlpatterns = [
    path("examples/", show, name="examples"),
    path("examples/try/", try_examples, name="try-examples"),
]
