"""The admin lists people, groups, agents and tokens, and redirects to their pages to edit."""

from typing import Any

from allauth.idp.oidc import admin as oauth
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from approvals.models import Agent, Token
from approvals.web.admin.readonly import ReadOnlyAdmin
from approvals.web.pages.tool_names import counted_if_many

# Editing these would change who holds a token, with no audit event.
admin.site.unregister([oauth.Client, oauth.Token])


class EditedElsewhere(ReadOnlyAdmin):
    add_page: str

    def page_of(self, record: Any) -> str:
        return reverse(self.add_page)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if object_id is None:
            return redirect(self.add_page)
        if (record := self.get_object(request, object_id)) is None:
            raise Http404
        return redirect(self.page_of(record))


@admin.register(User)
class PersonAdmin(EditedElsewhere):
    add_page = "invite"
    list_display = ("username", "first_name", "email", "is_active", "last_login")
    list_filter = ("is_active", "groups")
    search_fields = ("username", "first_name", "email")

    def page_of(self, record: User) -> str:
        return reverse("person", args=[record.pk])

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """By default a URL may filter by any column, which could reveal a password's hash."""
        return lookup in ("is_active__exact", "groups__id__exact", "groups__isnull")


@admin.register(Group)
class GroupAdmin(EditedElsewhere):
    add_page = "people"


@admin.register(Agent)
class AgentAdmin(EditedElsewhere):
    add_page = "new-agent"
    list_display = ("name", "owner", "allowed_tools", "suspended_at", "created_at")
    search_fields = ("name",)

    def page_of(self, record: Agent) -> str:
        return record.get_absolute_url()

    @admin.display(description="Tools")
    def allowed_tools(self, agent: Agent) -> str:
        return "All" if agent.tools is None else counted_if_many(agent.tools) or "None"


@admin.register(Token)
class TokenAdmin(EditedElsewhere):
    add_page = "agents"
    list_display = ("__str__", "agent", "client", "created_at", "expires_at", "revoked_at")
    list_filter = ("agent",)

    def page_of(self, record: Token) -> str:
        return record.agent.get_absolute_url()
