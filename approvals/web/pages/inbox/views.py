from typing import Any

from django import forms
from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from approvals.base.layers import catalogue
from approvals.base.roles import may_decide
from approvals.governance.policies.visibility import can_call
from approvals.models import Agent, Request, State
from approvals.models.requests import IN_REVIEW
from approvals.web.access import person, role_required
from approvals.web.pages import live
from approvals.web.pages.inbox.queues import TABS, WAITING, queues_of
from approvals.web.pages.paging import page_of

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
        for word in chosen["q"].lower().split():
            by_id = word.startswith("clr_")
            requests = requests.filter(
                Q(pk__startswith=word) if by_id else Q(search_text__contains=word)
            )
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
    found = filters.narrow(queues.of(tab), tab).defer("program", "inputs", "search_text")
    page = page_of(found, request.GET.get("page"), PAGE_SIZE)
    hidden = {"me", "others"} - {home, tab, *(name for name in counts if counts[name])}
    context = {
        "tab": tab,
        "tabs": [(name, TABS[name], counts.get(name)) for name in TABS if name not in hidden],
        "waiting_for_me": counts["me"],
        "filters": filters,
        "page": page,
        "never_used": not page.rows and not queues.requests.exists(),
        "demo": settings.DEMO and may_decide(request.user),
    }
    shown = [counts, [(row.id, row.version) for row in page.rows], page.next]
    return live.render(request, "approvals/inbox.html", context, shown)


urlpatterns = [path("", inbox, name="inbox")]
