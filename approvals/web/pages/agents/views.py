"""The list of agents, each agent's page, and the actions that suspend one or pause all runs."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals.base import roles
from approvals.base.errors import Refusal
from approvals.lifecycle import brakes
from approvals.models import Pause, Request
from approvals.services.agents import tokens
from approvals.services.agents.access import looks_after, require_keeper, visible_agents
from approvals.web.access import admins_only, person, role_required
from approvals.web.pages.agents import history, token_views
from approvals.web.pages.agents.forms import AgentForm, TokenForm

_AGENTS_A_PAGE = 50


@require_safe
@role_required
def index(request: HttpRequest) -> HttpResponse:
    latest = Request.objects.filter(agent=OuterRef("pk")).values("created_at")[:1]
    agents = visible_agents(person(request)).annotate(
        has_token=Exists(tokens.live().filter(agent=OuterRef("pk"))), last_request=Subquery(latest)
    )
    page = Paginator(agents, _AGENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "paused": Pause.objects.exists()}
    return render(request, "approvals/agents/index.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@admins_only
def create(request: HttpRequest) -> HttpResponse:
    typed = request.POST if request.method == "POST" else None
    form = AgentForm(typed, saved=None, by=person(request))
    if agent := form.save():
        messages.success(request, f"Created {agent.name}. Now issue it a token.")
        return redirect(agent)
    status = 400 if form.errors else 200
    return render(request, "approvals/agents/new.html", {"form": form}, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
@role_required
def show(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = person(request)
    agent = get_object_or_404(visible_agents(viewer), pk=pk)
    form = AgentForm(request.POST if request.method == "POST" else None, saved=agent, by=viewer)
    if form.is_bound and not roles.is_admin(viewer):
        raise PermissionDenied("Only admins can change an agent's owner or tools.")
    if form.is_bound and form.save():
        messages.success(request, f"Saved {agent.name}.")
        return redirect(agent)
    context = {
        "agent": agent,
        "form": form,
        "keeper": looks_after(viewer, agent),
        "tokens": tokens.live().filter(agent=agent).order_by("-pk"),
        "token_form": TokenForm(),
        **history.of(agent, viewer, request.GET),
    }
    status = 400 if form.errors else 200
    return render(request, "approvals/agents/agent.html", context, status=status)


@require_POST
@role_required
def change_status(request: HttpRequest, pk: int) -> HttpResponse:
    by = person(request)
    agent = get_object_or_404(visible_agents(by), pk=pk)
    require_keeper(by, agent)
    match request.POST.get("to"):
        case "suspended":
            brakes.suspend(agent, by)
            messages.success(request, f"Suspended {agent.name}. It makes no further tool call.")
        case "active" if not roles.is_admin(by):
            raise PermissionDenied("Only admins can reinstate an agent.")
        case "active":
            try:
                brakes.reinstate(agent, by)
                messages.success(request, f"Reinstated {agent.name}.")
            except Refusal as refusal:
                messages.error(request, str(refusal))
        case _:
            messages.error(request, "Nothing changed: `to` must be suspended or active.")
    return redirect(agent)


@require_POST
@admins_only
def pause(request: HttpRequest) -> HttpResponse:
    match request.POST.get("to"):
        case "paused":
            brakes.pause(person(request))
            messages.success(request, "Paused. No program makes a further tool call.")
        case "running":
            brakes.resume(person(request))
            messages.success(request, "Resumed. Approved requests now run.")
        case _:
            messages.error(request, "Nothing changed: `to` must be paused or running.")
    return redirect("agents")


urlpatterns = [
    path("agents/", index, name="agents"),
    path("agents/new/", create, name="new-agent"),
    path("agents/<int:pk>/", show, name="agent"),
    path("agents/<int:pk>/status/", change_status, name="agent-status"),
    path("agents/<int:pk>/tokens/", token_views.issue, name="new-token"),
    path("tokens/<int:pk>/", token_views.change, name="token"),
    path("pause/", pause, name="pause"),
]
