from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from approvals.agents import tokens
from approvals.errors import Refusal
from approvals.lifecycle import brakes
from approvals.models import Agent, Token


@admin.register(Agent)
class AgentAdmin(admin.ModelAdmin[Agent]):
    list_display = ("name", "owner", "allowed_tools", "suspended_at", "created_at")
    search_fields = ("name",)
    actions = ("suspend", "reinstate")

    def get_readonly_fields(self, request: HttpRequest, obj: Agent | None = None) -> list[str]:
        # The audit log knows an agent by its name. Its own page, "View on site", sets its tools.
        return ["name", "allowed_tools", "suspended_at"] if obj else ["allowed_tools"]

    def view_on_site(self, obj: Agent) -> str:
        return obj.get_absolute_url()

    @admin.display(description="Tools")
    def allowed_tools(self, agent: Agent) -> str:
        return "All" if agent.tools is None else ", ".join(agent.tools) or "None"

    def has_delete_permission(self, request: HttpRequest, obj: Agent | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Agent, form: Any, change: bool) -> None:
        if change:  # this form has no say in the tools, so it must not write back stale ones
            stored = Agent.objects.select_for_update(no_key=True).get(pk=obj.pk)
            obj.tools, obj.scopes = stored.tools, stored.scopes
        tokens.save_agent(obj, by=cast(User, request.user))

    @admin.action(description="Suspend the selected agents")
    def suspend(self, request: HttpRequest, queryset: QuerySet[Agent]) -> None:
        for agent in queryset:
            brakes.suspend(agent, cast(User, request.user))

    @admin.action(description="Reinstate the selected agents")
    def reinstate(self, request: HttpRequest, queryset: QuerySet[Agent]) -> None:
        for agent in queryset:
            try:
                brakes.reinstate(agent, cast(User, request.user))
            except Refusal as refusal:
                messages.error(request, str(refusal))


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    list_display = ("__str__", "agent", "created_at", "expires_at", "revoked_at")
    list_filter = ("agent",)
    actions = ("revoke",)

    def has_change_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Token | None = None) -> bool:
        return False

    def save_form(self, request: HttpRequest, form: ModelForm[Token], change: bool) -> Token:
        draft = form.save(commit=False)
        by = cast(User, request.user)
        token, secret = tokens.issue(draft.agent, by=by, expires_at=draft.expires_at)
        vars(token)["secret"] = secret  # for the next page alone: not in a session or a message
        return token

    def response_add(
        self, request: HttpRequest, obj: Token, post_url_continue: str | None = None
    ) -> HttpResponse:
        context = {
            **self.admin_site.each_context(request),
            "title": f"New token for {obj.agent}",
            "secret": vars(obj)["secret"],
        }
        return TemplateResponse(request, "admin/approvals/token/issued.html", context)

    @admin.action(description="Revoke the selected tokens")
    def revoke(self, request: HttpRequest, queryset: QuerySet[Token]) -> None:
        for token in queryset:
            tokens.revoke(token, by=cast(User, request.user))
        self.message_user(request, "Those tokens no longer work.")
