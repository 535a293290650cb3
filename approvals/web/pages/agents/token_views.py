"""Issuing, rotating and revoking a token.

The secret is shown only in the response to the POST, so there is no redirect, and a browser may
repeat the POST. Each form therefore names the token that it saw, so a repeat changes nothing.
"""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from approvals.base.errors import Refusal
from approvals.models import Agent, Token
from approvals.services.agents import tokens
from approvals.services.agents.access import require_keeper, visible_agents
from approvals.web.access import admins_only, person, role_required
from approvals.web.pages.agents.forms import TokenForm


@require_POST
@never_cache
@admins_only
def issue(request: HttpRequest, pk: int) -> HttpResponse:
    agent, form = get_object_or_404(Agent, pk=pk), TokenForm(request.POST)
    try:
        if not form.is_valid():
            raise Refusal("invalid", "No token was issued. Choose how long it lasts.")
        newest, by = form.cleaned_data["newest"], person(request)
        return _shown(request, *tokens.issue_after(newest, agent, by, form.expires_at))
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(agent)


@require_POST
@never_cache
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
    return render(request, "approvals/agents/token.html", context)
