from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.admin.utils import quote
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from approvals.models import Request
from approvals.web.admin.readonly import BULK_OF_REQUEST, ReadOnlyAdmin, untrusted
from approvals.web.pages.request.card import card
from approvals.web.pages.request.forms import DecisionForm
from approvals.web.pages.request.preview import with_preview
from approvals.web.pages.request.resumed import AlreadyDone
from approvals.web.signed_out import unsent


@admin.register(Request)
class RequestAdmin(ReadOnlyAdmin):
    """Shows the reviewer's card, and takes a decision through the request page's own form."""

    list_display = ("id", "state", "agent", "created_at")
    bulky = BULK_OF_REQUEST
    list_filter = ("state", "agent")
    search_fields = ("=id", "=agent__name")
    readonly_fields = ("shown_reason", "shown_proof")
    shown_reason = untrusted("reason")
    shown_proof = untrusted("proof")
    exclude = (
        "program",
        "inputs",
        "intent",
        "reason",
        "proof",
        "ruling",
        "search_text",
        "tool_names",
    )

    def get_urls(self) -> list[URLPattern]:
        decide = self.admin_site.admin_view(require_POST(self.decide))
        own = path("<slug:id>/decide/", decide, name="approvals_request_decide")
        return [own, *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        viewer = cast(User, request.user)
        context = context | with_preview(card(context["original"], viewer), viewer, request.GET)
        context["done"] = AlreadyDone(context["original"], viewer, request.GET)
        context["form"] = DecisionForm(initial={"comment": unsent(request)})
        return super().render_change_form(request, context, *args, **kwargs)

    def decide(self, request: HttpRequest, id: str) -> HttpResponse:
        approval = get_object_or_404(Request, pk=id)
        form = DecisionForm(request.POST)
        form.apply(approval.id, cast(User, request.user))
        for errors in form.errors.values():
            messages.error(request, " ".join(map(str, errors)))
        if not form.errors:
            messages.success(request, "Your decision is recorded.")
        elif comment := form.cleaned_data.get("comment"):
            messages.warning(request, f"Your comment was not sent: {comment}")
        return redirect("admin:approvals_request_change", quote(id))
