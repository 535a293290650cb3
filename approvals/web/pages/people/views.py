"""The People pages. Admins change them, and auditors may look."""

from datetime import datetime

from django.contrib import messages
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST

from approvals.base.errors import Conflict, Refusal
from approvals.base.roles import Role
from approvals.models import AuditEvent
from approvals.services.people import changes, events, groups, links
from approvals.web.access import admins_only, admins_write, person
from approvals.web.pages.fields import refuse
from approvals.web.pages.people.forms import GroupForm, PersonForm, fingerprint
from approvals.web.repeats import shown_once

ACTIONS = {
    "deactivate": (changes.deactivate, "{} is signed out, and their agents are suspended."),
    "reactivate": (changes.reactivate, "{} can sign in again. Their agents stay suspended."),
    "reset-totp": (changes.reset_totp, "{} is signed out, and no longer needs a code."),
    "unlink": (changes.unlink_identity, "{} will be linked afresh at their next single sign-on."),
}

_with_a_form = require_http_methods(["GET", "HEAD", "POST"])


@_with_a_form
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    form = GroupForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            group = groups.create(form.cleaned_data["name"], person(request))
            messages.success(request, f"Made the group {group}. Add people on their own pages.")
            return redirect("people")
        except Refusal as refusal:
            refuse(form, refusal)
    size = Count("user", filter=Q(user__is_active=True))
    context = {
        "people": [(each, changes.details(each)["groups"]) for each in _people()],
        "groups": Group.objects.exclude(name__in=Role).annotate(size=size).order_by("name"),
        "form": form,
    }
    status = 400 if form.errors else 200
    return render(request, "approvals/people/index.html", context, status=status)


@_with_a_form
@admins_only
def invite(request: HttpRequest) -> HttpResponse:
    form = PersonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            username = form.cleaned_data["username"]
            link = changes.invite(username, **form.details(), by=person(request))
            return _hand_over(request, link)
        except Refusal as refusal:
            refuse(form, refusal)
    status = 400 if form.errors else 200
    return render(request, "approvals/people/invite.html", {"form": form}, status=status)


@_with_a_form
@admins_write
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    whom = get_object_or_404(_people(), pk=pk)
    form = PersonForm(request.POST if request.method == "POST" else None, whom)
    if form.is_valid():
        try:
            _save(pk, form, person(request))
            messages.success(request, f"Saved {whom}.")
            return redirect("account" if whom == request.user else "people")
        except Refusal as refusal:
            refuse(form, refusal)
    history = AuditEvent.objects.filter(subject=events.subject(whom)).order_by("-seq")[:20]
    context = {
        "person": whom,
        "form": form,
        "history": [_in_words(each) for each in history],
    }
    status = 400 if form.errors else 200
    return render(request, "approvals/people/person.html", context, status=status)


@require_POST
@admins_only
def act(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    whom = get_object_or_404(User, pk=pk)
    try:
        if action == "link":
            return _hand_over(request, links.issue(whom, person(request)))
        change, done = ACTIONS[action]
        change(whom, person(request))
        messages.success(request, done.format(whom))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("person", pk)


@require_POST
@admins_only
def delete_group(request: HttpRequest, pk: int) -> HttpResponse:
    group = get_object_or_404(Group, pk=pk)
    try:
        groups.delete(group, person(request))
        messages.success(request, f"Deleted the group {group}.")
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect("people")


def _people() -> QuerySet[User]:
    people = User.objects.select_related("link").order_by("-is_active", "username")
    factors = Count("authenticator", distinct=True)
    return people.annotate(totp=factors, sso=Count("socialaccount")).prefetch_related("groups")


def _in_words(event: AuditEvent) -> tuple[str, str, datetime]:
    what = event.kind.removeprefix("person.").replace("_", " ").replace("totp", "two-step")
    by = "" if event.actor in ("system", event.subject) else event.actor.removeprefix("person:")
    return what, by, datetime.fromisoformat(event.at)


@transaction.atomic
def _save(pk: int, form: PersonForm, by: User) -> None:
    changes.lock_people()
    whom = User.objects.get(pk=pk)
    if form.cleaned_data["seen"] != fingerprint(whom):  # saving could restore a removed role
        raise Conflict("stale", f"Someone has changed {whom} meanwhile. Open their page again.")
    changes.update(whom, **form.details(), by=by)


def _hand_over(request: HttpRequest, link: links.Link) -> HttpResponse:
    context = {"link": link, "mailed": links.mail(link)}
    return shown_once(render(request, "approvals/people/link.html", context))


urlpatterns = [
    path("people/", index, name="people"),
    path("people/new/", invite, name="invite"),
    path("people/<int:pk>/", edit, name="person"),
    *(
        path(f"people/<int:pk>/{action}/", act, {"action": action}, name=f"person-{action}")
        for action in ("link", *ACTIONS)
    ),
    path("people/groups/<int:pk>/delete/", delete_group, name="delete-group"),
]
