from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_http_methods, require_safe

from approvals.base.errors import Refusal
from approvals.governance.rules import analysis, editing, resolving, trials
from approvals.models import Request, Rule, Trial
from approvals.web.access import admins_only, admins_write, person
from approvals.web.pages import versioned
from approvals.web.pages.rules import loose_ends
from approvals.web.pages.rules.forms import RuleForm
from approvals.web.pages.rules.modelling import rule_like
from records.hashing import hash_text


@require_safe
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    compared = analysis.current()
    rules = resolving.read(Rule.objects.all())
    rows = [(each, compared.findings.get(each.rule.name)) for each in rules]
    return render(request, "approvals/rules/index.html", {"rules": rows, "compared": compared})


@require_http_methods(["GET", "HEAD", "POST"])
@admins_write
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = get_object_or_404(Rule, pk=pk) if pk is not None else None
    draft, warned = None, ""
    if request.method != "POST":
        form = RuleForm.showing(_starting_point(request, saved), saved)
    else:
        form = RuleForm.posted(request.POST, saved)
        draft = form.rule()
        # The editor sends back which warnings it showed, so that none is saved past unread.
        left_open = loose_ends.of(resolving.read([draft])[0]) if draft else []
        warned = hash_text(ascii(left_open)) if left_open else ""
        is_warned = not warned or request.POST.get("warned", warned) == warned
        try:
            if draft and is_warned and request.POST.get("do") == "save":
                made = editing.save(draft.definition, person(request), replacing=form.replacing)
                return versioned.after_saving(request, made)
            if draft and request.POST.get("do") == "try":
                program = form.cleaned_data["program"]
                return redirect(trials.start(draft, form.replacing, program, person(request)))
        except Refusal as refusal:
            form.refuse(refusal)
    rules = {"resolved": saved, "draft": draft}
    context = {name: rule and resolving.read([rule])[0] for name, rule in rules.items()}
    compared = analysis.current() if saved else None
    found = compared.findings.get(saved.name) if compared and saved else None
    return versioned.show_editor(
        request,
        "approvals/rules/edit.html",
        form,
        warned=warned,
        compared=compared,
        found=found,
        **context,
    )


@require_safe
@admins_only
def trial(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Trial, pk=pk)
    saved = found.replacing and Rule.objects.filter(name=found.definition["name"]).first()
    rows = found.findings
    requests = Request.objects.select_related("agent").in_bulk(row["request"] for row in rows)
    context = {
        "trial": found,
        "draft": resolving.read([trials.draft_of(found)])[0],
        "editor": saved.get_absolute_url() if saved else reverse("new-rule"),
        "rows": [row | {"request": requests[row["request"]]} for row in rows],
        "overruled": sum(row["overrules"] for row in rows),
    }
    response = render(request, "approvals/rules/trial.html", context)
    if not found.finished_at:
        response["Refresh"] = "1"
    return response


def _starting_point(request: HttpRequest, saved: Rule | None) -> dict[str, Any]:
    if (number := request.GET.get("trial", "")).isdecimal():
        tried = get_object_or_404(Trial, pk=number[:18])
        kept = {"program": tried.program, "version": tried.replacing}
        return {**tried.definition, **kept, "expires_at": trials.draft_of(tried).expires_at}
    if saved:
        return saved.definition | {"expires_at": saved.expires_at}
    if "from" in request.GET:
        return rule_like(get_object_or_404(Request, pk=request.GET["from"], proved=True))
    return {}


urlpatterns = [
    *versioned.routes(Rule, index, edit),
    path("rules/trials/<int:pk>/", trial, name="trial"),
]
