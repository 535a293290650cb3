"""Issuing, rotating and revoking a token. Its secret is shown only in the answer to the POST."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from approvals.base.errors import Refusal
from approvals.models import Agent, Token
from approvals.services.agents import tokens
from approvals.services.agents.access import require_keeper, visible_agents
from approvals.web.access import admins_only, person, role_required
from approvals.web.pages.agents.forms import TokenForm
from approvals.web.repeats import shown_once


@require_POST
@admins_only
def issue(request: HttpRequest, pk: int) -> HttpResponse:
    agent, form = get_object_or_404(Agent, pk=pk), TokenForm(request.POST)
    if form.is_valid():
        return _shown(request, *tokens.issue(agent, by=person(request), expires_at=form.expires_at))
    messages.error(request, "No token was issued. Choose how long it lasts.")
    return redirect(agent)


@require_POST
@role_required
def change(request: HttpRequest, pk: int) -> HttpResponse:
    by = person(request)
    token = get_object_or_404(Token, pk=pk, agent__in=visible_agents(by))
    require_keeper(by, token.agent)
    match request.POST.get("to"):
        case "rotated":
            try:
                return _shown(request, *tokens.rotate(token, by=by), replaced=token)
            except Refusal as refusal:
                messages.error(request, str(refusal))
        case "revoked":
            tokens.revoke(token, by=by)
            messages.success(request, f"The token {token} no longer works.")
        case _:
            messages.error(request, "Nothing changed: `to` must be rotated or revoked.")
    return redirect(token.agent)


def _shown(
    request: HttpRequest, token: Token, secret: str, replaced: Token | None = None
) -> HttpResponse:
    context = {"agent": token.agent, "token": token, "secret": secret, "replaced": replaced}
    return shown_once(render(request, "approvals/agents/token.html", context))
