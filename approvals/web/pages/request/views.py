from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.functional import SimpleLazyObject
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from approvals.base import earlier_runs, governed
from approvals.base.errors import Refusal
from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle import brakes, previews, recovery, voiding
from approvals.lifecycle.moves import MOVES, expire_if_overdue
from approvals.models import Call, Request, State
from approvals.models.requests import ENDED_EARLY, WITH_A_WORKER
from approvals.web import excerpts
from approvals.web.access import person, role_required
from approvals.web.pages import live
from approvals.web.pages.calls import table
from approvals.web.pages.paging import page_of
from approvals.web.pages.request import revisions
from approvals.web.pages.request.card import card
from approvals.web.pages.request.forms import DecisionForm, FindingForm
from approvals.web.pages.request.preview import with_preview
from approvals.web.pages.request.resumed import AlreadyDone
from approvals.web.signed_out import keep_unsent, unsent

CALLS_A_PAGE = 100
BYTES_A_PAGE = 256 * 1024  # of calls that are shown whole


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@role_required
def show(request: HttpRequest, id: str) -> HttpResponse:
    visible = visible_requests(request.user).select_related("receipt", "run__stopped_by")
    approval = get_object_or_404(visible, pk=id)
    if approval.overdue or approval.state == State.APPROVED:  # do not wait for the sweeper
        (expire_if_overdue if approval.overdue else voiding.fail_if_void)(id)
        approval = visible.get(pk=id)

    form, status = DecisionForm(initial={"comment": unsent(request)}), 200
    if request.method == "POST":
        form = DecisionForm(request.POST)
        status = form.apply(id, person(request))
        if not form.errors:
            return redirect(approval)
        approval = visible.get(pk=id)

    context = with_preview(card(approval, person(request)), person(request), request.GET)
    context |= _afterwards(request, approval)
    context["done"] = AlreadyDone(approval, person(request), request.GET)
    previewed = context["previewed"]
    if earlier := revisions.ancestors(approval, visible):
        context["changes"] = revisions.changes(earlier[0], approval)
        context["thread"] = [*revisions.said_of(earlier), *context["thread"]]
        context["once_rejected"] = any(each.state == State.REJECTED for each in earlier)
    context["revision"] = revisions.latest(approval, visible)
    context["is_paused"] = approval.state == State.APPROVED and governed.paused()
    # Do not poll after a refused form: a refresh would lose the comment that was typed.
    awaits_revision = approval.state == State.SUPERSEDED and not context["revision"]
    if (approval.state in MOVES or awaits_revision) and not form.errors:
        previewing = previewed and previewed.preview.state == "running"
        context["poll"] = "1s" if previewing or approval.state in WITH_A_WORKER else "3s"
    calls = context["calls"].rows if "calls" in context else []
    shown = [approval.version, awaits_revision, [(each.number, each.status) for each in calls]]
    shown += [previewed and previewed.stamp, context["usage"] and context["usage"].stamp]
    shown += [context["ruling"], [each.left for each in context.get("demands", ())]]
    return live.render(request, "approvals/request.html", context | {"form": form}, shown, status)


@require_POST
@role_required
def stop(request: HttpRequest, id: str) -> HttpResponse:
    approval = get_object_or_404(visible_requests(request.user), pk=id)
    try:
        brakes.stop(id, person(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(approval)


@require_POST
@role_required
def start_preview(request: HttpRequest, id: str) -> HttpResponse:
    approval = get_object_or_404(visible_requests(request.user), pk=id)
    keep_unsent(request, approval.get_absolute_url())
    try:
        previews.start(id, person(request))
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(approval)
    return redirect(f"{approval.get_absolute_url()}#preview")


@require_POST
@role_required
def record_finding(request: HttpRequest, id: str) -> HttpResponse:
    approval = get_object_or_404(visible_requests(request.user), pk=id)
    form = FindingForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal("invalid", "Say whether it happened, and how you know.")
        data = form.cleaned_data
        recovery.record_finding(
            id, data["number"], data["happened"], data["comment"], person(request)
        )
    except Refusal as refusal:
        messages.error(request, str(refusal))
        keep_unsent(request, approval.get_absolute_url())
    return redirect(approval)


def _afterwards(request: HttpRequest, approval: Request) -> dict[str, Any]:
    if not hasattr(approval, "run"):
        return {}
    calls = approval.run.calls.select_related("found_by")
    only_failed = request.GET.get("calls") == "failed"
    shown = calls.filter(error__isnull=False) if only_failed else calls
    with excerpts.cutting():
        page = page_of(excerpts.with_starts(shown), request.GET.get("page"), CALLS_A_PAGE)
    counts = excerpts.counts(approval.run)
    return {
        "only_failed": only_failed,
        "calls": page,
        # Lazy, since a page that polls is seldom rendered.
        "call_groups": SimpleLazyObject(lambda: _groups(page.rows)),
        "call_count": counts["total"],
        "failed_count": counts["failed"],
        "skipped_count": counts["skipped"],
        "can_stop": _can_stop(approval, person(request)),
        **(_going_on(approval, person(request)) if approval.state in ENDED_EARLY else {}),
    }


def _going_on(approval: Request, viewer: User) -> dict[str, Any]:
    """The request that resumes this run, or the call that keeps any from doing so."""
    resume = earlier_runs.resumes_of(approval).first()
    doubts = [] if approval.erased_at else earlier_runs.changes_in_doubt([approval])
    return {
        "is_resumed": resume is not None,
        "resume": resume and visible_requests(viewer).filter(pk=resume.pk).first(),
        "doubt": doubts[0] if doubts else None,
        "doubt_page": (doubts[0].number - 1) // CALLS_A_PAGE + 1 if doubts else None,
    }


def _groups(calls: list[Call]) -> list[table.Group]:
    """Each call is a group of its own, since each has its own outcome."""
    shown = excerpts.chosen(map(excerpts.excerpt, calls), BYTES_A_PAGE, keep_all=True)
    excerpts.fill(shown)
    groups = []
    for each in shown:
        arguments = {} if each.arguments.is_cut else each.arguments.data
        given = {"tool": each.call.tool, "arguments": arguments, "excerpt": each}
        groups += table.groups([given], first=each.call.number)
    return groups


def _can_stop(approval: Request, viewer: User) -> bool:
    going = approval.state == State.RUNNING and not approval.run.stopped_by_id
    return going and brakes.may_stop(approval, viewer)


urlpatterns = [
    path("requests/<slug:id>/", show, name="request"),
    path("requests/<slug:id>/stop/", stop, name="stop"),
    path("requests/<slug:id>/preview/", start_preview, name="preview"),
    path("requests/<slug:id>/finding/", record_finding, name="finding"),
]
