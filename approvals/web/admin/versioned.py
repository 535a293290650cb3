"""Rules, lists and budgets in the admin. It embeds the same editors that the pages use."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import resolve, reverse

from approvals.base.errors import Refusal
from approvals.governance import versions
from approvals.models import (
    Budget,
    Charge,
    Check,
    NamedList,
    Policy,
    Revision,
    Route,
    Rule,
    RuleAnalysis,
    Trial,
)
from approvals.web.access import person
from approvals.web.admin.readonly import ReadOnlyAdmin


@admin.register(Rule, NamedList, Budget, Policy, Route)
class VersionedAdmin(admin.ModelAdmin[Any]):
    list_display = ("name", "status", "version", "expires_at", "updated_at")
    search_fields = ("name",)
    actions = ("switch_on", "switch_off")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # delete from the editor instead, which keeps the history

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        saved = object_id and self.get_object(request, object_id)
        if object_id and not saved:
            raise Http404
        editor = resolve(saved.get_absolute_url() if saved else reverse(f"new-{self.model.KIND}"))
        vars(request).update(
            frame="admin/approvals/frame.html",
            admin=self.admin_site.each_context(request),
            admin_index=reverse(f"admin:approvals_{self.opts.model_name}_changelist"),
        )
        response: HttpResponse = editor.func(request, **editor.kwargs)
        return response

    @admin.action(description="Switch on")
    def switch_on(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self._switch(request, queryset, on=True)

    @admin.action(description="Switch off")
    def switch_off(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        self._switch(request, queryset, on=False)

    def _switch(self, request: HttpRequest, queryset: QuerySet[Any], *, on: bool) -> None:
        for thing in queryset:
            try:
                versions.switch(thing, person(request), on=on)
            except Refusal as refusal:
                messages.error(request, str(refusal))


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    list_display = ("kind", "name", "version", "author", "created_at")
    list_filter = ("kind",)
    search_fields = ("name",)


@admin.register(Trial)
class TrialAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "author", "created_at", "finished_at")


@admin.register(RuleAnalysis)
class RuleAnalysisAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "created_at", "finished_at", "error")


@admin.register(Check)
class CheckAdmin(ReadOnlyAdmin):
    list_display = fields = ("agent", "created_at", "finished_at", "error")


@admin.register(Charge)
class ChargeAdmin(ReadOnlyAdmin):
    list_display = ("request", "agent", "tool", "sum", "amount", "settled_at")
    search_fields = ("=request__id", "=tool")
    ordering = ("-id",)
