"""The auditors' page: search, verify and export."""

import csv
import io
import json
import re
from collections.abc import Iterator

from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from approvals.base.audit import log
from approvals.base.errors import Invalid
from approvals.lifecycle import searching
from approvals.models import AuditEvent, Request, Verification
from approvals.services.audit import verifying
from approvals.web.access import auditors_only, person
from approvals.web.pages.paging import page_of

PAGE_SIZE = 50
COLUMNS = ("seq", "at", "kind", "actor", "subject", "content", "hash")
_BATCH = 2000


class Search(forms.Form):
    kind = forms.CharField(required=False, help_text="Such as approved, or rule.changed")
    actor = forms.CharField(required=False, help_text="Any part of a name")
    subject = forms.CharField(required=False, help_text="Such as a request's id")
    content = forms.CharField(
        required=False, label="Details contain", help_text="Or the request mentions it"
    )
    since = forms.DateField(
        required=False, widget=forms.DateInput({"type": "date"}), label="From (UTC)"
    )
    until = forms.DateField(
        required=False, widget=forms.DateInput({"type": "date"}), label="To (UTC)"
    )

    def events(self) -> QuerySet[AuditEvent]:
        if not self.is_valid():
            return AuditEvent.objects.none()
        asked = self.cleaned_data
        exactly = asked["subject"].startswith("clr_") and len(asked["subject"]) == 28  # indexed
        tests = {
            "kind__icontains": asked["kind"].rstrip("*"),
            "actor__icontains": asked["actor"],
            "subject" if exactly else "subject__icontains": asked["subject"],
            "at__gte": asked["since"] and asked["since"].isoformat(),
            "at__lte": asked["until"] and f"{asked['until'].isoformat()}T24",
        }
        found = AuditEvent.objects.filter(**{test: value for test, value in tests.items() if value})
        return found.filter(_mentioning(asked["content"])) if asked["content"] else found


def _mentioning(text: str) -> Q:
    """Details are JSON in ASCII, where É and é have unlike escapes. Arguments are only hashed."""
    escaped = {json.dumps(each)[1:-1] for each in (text, text.lower(), text.title(), text.upper())}
    spellings = escaped | {each.replace('\\"', '"') for each in escaped}  # as it is shown
    requests = Request.objects.filter(*map(searching.matches, text.split()))
    in_details = (Q(content__icontains=each) for each in spellings)
    of_requests = Q(
        kind__in=("request.submitted", "call.started"), subject__in=requests.values("pk")
    )
    return Q(*in_details, of_requests, _connector=Q.OR)


@require_http_methods(["GET", "HEAD", "POST"])
@auditors_only
def show(request: HttpRequest) -> HttpResponse:
    search, refusal = Search(request.GET), ""
    if request.method == "POST":
        try:
            verifying.start(request.POST.get("text", ""), person(request))
            return redirect("audit")
        except Invalid as error:
            refusal = error.problems["kept"]
    context = {
        "search": search,
        "page": page_of(search.events().reverse(), request.GET.get("page"), PAGE_SIZE),
        "head": log.head(),
        "check": Verification.objects.select_related("asked_by").last(),
        "refusal": refusal,
        "pasted": request.POST.get("text", ""),
    }
    return render(request, "approvals/audit.html", context, status=400 if refusal else 200)


@require_http_methods(["GET", "HEAD"])
@auditors_only
def download(request: HttpRequest) -> HttpResponseBase:
    if not (search := Search(request.GET)).is_valid():
        return redirect(f"/audit/?{request.GET.urlencode()}")
    return StreamingHttpResponse(
        _as_csv(search.events().filter(seq__lte=log.head().seq)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="audit.csv"'},
    )


def _as_csv(events: QuerySet[AuditEvent]) -> Iterator[str]:
    yield "\ufeff" + ",".join(COLUMNS) + "\r\n"  # a BOM, so that spreadsheets read it as UTF-8
    after = 0
    while rows := list(events.filter(seq__gt=after).values_list(*COLUMNS)[:_BATCH]):
        text, after = io.StringIO(), rows[-1][0]
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
        yield text.getvalue()


def _inert(cell: object) -> object:
    """Escape a cell so that a spreadsheet will not run it as a formula.

    Some split cells at semicolons, so escape those too. They occur only in JSON, hence `\\u003b`.
    """
    if not isinstance(cell, str):
        return cell
    cell = re.sub(r';(?=[\s"]*[=+@-])', r"\\u003b", cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


urlpatterns = [path("audit/", show, name="audit"), path("audit/csv/", download, name="audit-csv")]
