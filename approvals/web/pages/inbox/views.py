from typing import Any

from django import forms
from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from approvals.base.layers import catalogue
from approvals.base.roles import may_decide
from approvals.governance.policies.visibility import can_call
from approvals.lifecycle import searching
from approvals.models import Agent, Request, State
from approvals.models.requests import IN_REVIEW
from approvals.web.access import person, role_required
from approvals.web.pages import live
from approvals.web.pages.inbox.queues import TABS, WAITING, queues_of
from approvals.web.pages.paging import page_of
from approvals.web.pages.request import cautions, flows
from approvals.web.pages.request.plan import plan_of

PAGE_SIZE = 25
_NEVER_IN_HISTORY = (*IN_REVIEW, State.PROVING, State.UNPROVED)


class Filters(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    agent = forms.ChoiceField(required=False)
    tool = forms.ChoiceField(required=False)
    state = forms.ChoiceField(
        required=False,
        choices=[("", "Any state"), *(c for c in State.choices if c[0] not in _NEVER_IN_HISTORY)],
    )

    def __init__(self, query: Any) -> None:
        super().__init__(query)
        names = {"agent": Agent.objects.values_list("name", flat=True), "tool": catalogue().tools}
        for name, known in names.items():
            choices = [("", f"Any {name}"), *((each, each) for each in known)]
            self.fields[name] = forms.ChoiceField(required=False, choices=choices)

    def narrow(self, requests: QuerySet[Request], tab: str) -> QuerySet[Request]:
        if not self.is_valid():
            return requests.none()
        chosen = self.cleaned_data
        for word in chosen["q"].split():
            requests = requests.filter(searching.matches(word))
        if chosen["agent"]:
            requests = requests.filter(agent__name=chosen["agent"])
        if chosen["tool"]:
            requests = requests.filter(can_call(chosen["tool"]))
        if chosen["state"] and tab not in WAITING:
            requests = requests.filter(state=chosen["state"])
        return requests


@never_cache
@require_safe
@role_required
def inbox(request: HttpRequest) -> HttpResponse:
    queues, filters = queues_of(person(request)), Filters(request.GET)
    counts = queues.counts()
    home = "me" if may_decide(request.user) else "others"
    tab = request.GET["tab"] if request.GET.get("tab") in TABS else home
    everywhere = bool(request.GET.get("q", "").strip())
    requests = queues.requests.order_by("-created_at", "pk") if everywhere else queues.of(tab)
    found = filters.narrow(requests, tab).defer("program", "inputs", "search_text")
    page = page_of(found, request.GET.get("page"), PAGE_SIZE)
    hidden = {"me", "others"} - {home, tab, *(name for name in counts if counts[name])}
    context = {
        "tab": tab,
        "tabs": [(name, TABS[name], counts.get(name)) for name in TABS if name not in hidden],
        "waiting_for_me": counts["me"],
        "filters": filters,
        "page": page,
        "everywhere": everywhere,
        "rows": [(row, plan_of(row), _warnings(row)) for row in page.rows],
        "never_used": not page.rows and not queues.requests.exists(),
        "demo": settings.DEMO and may_decide(request.user),
    }
    shown = [counts, [(row.id, row.version) for row in page.rows], page.next]
    return live.render(request, "approvals/inbox.html", context, shown)


def _warnings(row: Request) -> list[str]:
    found = {
        "data leaves": flows.leaves(row.flows),
        "unusual address": row.in_review and cautions.odd_addresses(row),
        "a call will fail": row.in_review and row.doomed_calls,
    }
    return [warning for warning, applies in found.items() if applies]


@never_cache
@require_safe
@role_required
def next_waiting(request: HttpRequest) -> HttpResponse:
    oldest = queues_of(person(request)).of("me").first()
    return redirect(oldest or "inbox")


urlpatterns = [path("", inbox, name="inbox"), path("next/", next_waiting, name="next")]
