from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from approvals.models import (
    AuditEvent,
    Call,
    Decision,
    Heartbeat,
    Message,
    Pause,
    Preview,
    Receipt,
    Run,
    Tally,
    Verification,
)
from approvals.web.admin.readonly import ReadOnlyAdmin, untrusted


@admin.register(Decision)
class DecisionAdmin(ReadOnlyAdmin):
    list_display = ("request", "choice", "reviewer", "created_at")
    list_filter = ("choice",)
    ordering = ("-id",)


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    list_display = ("request", "kind", "author", "created_at")
    list_select_related = ("request__agent", "reviewer")
    readonly_fields = ("request", "author", "created_at", "shown_text")
    shown_text = untrusted("text")
    exclude = ("reviewer", "text")
    ordering = ("-id",)


@admin.register(Receipt)
class ReceiptAdmin(ReadOnlyAdmin):
    list_display = ("id", "request", "issued_at", "expires_at")
    search_fields = ("=id", "=request__id")
    ordering = ("-issued_at",)


@admin.register(Preview)
class PreviewAdmin(ReadOnlyAdmin):
    list_display = ("id", "request", "asked_by", "code", "count", "created_at")
    search_fields = ("=id", "=request__id")
    readonly_fields = ("shown_error",)
    shown_error = untrusted("error")
    exclude = ("salt", "error", "calls", "warnings", "difference")  # its request's page has those
    ordering = ("-created_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Preview]:
        return super().get_queryset(request).defer("calls")


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ("request", "code", "isolation", "started_at", "finished_at")
    search_fields = ("=request__id",)
    readonly_fields = ("shown_output", "shown_result")
    shown_output = untrusted("output")
    shown_result = untrusted("result")
    exclude = ("output", "result")


@admin.register(Call)
class CallAdmin(ReadOnlyAdmin):
    list_display = ("run", "number", "tool", "status", "started_at")
    search_fields = ("=run__request__id", "=tool")
    readonly_fields = ("status", "shown_error")
    shown_error = untrusted("error")
    exclude = ("error",)
    ordering = ("-id",)


@admin.register(AuditEvent)
class AuditEventAdmin(ReadOnlyAdmin):
    list_display = ("seq", "at", "kind", "actor", "subject")
    search_fields = ("=subject", "=actor", "=kind")
    ordering = ("-seq",)


@admin.register(Pause)
class PauseAdmin(ReadOnlyAdmin):
    list_display = ("by", "since")


@admin.register(Verification)
class VerificationAdmin(ReadOnlyAdmin):
    list_display = ("created_at", "asked_by", "finished_at", "fault")


@admin.register(Heartbeat)
class HeartbeatAdmin(ReadOnlyAdmin):
    list_display = ("part", "at")


@admin.register(Tally)
class TallyAdmin(ReadOnlyAdmin):
    list_display = ("metric", "label", "count", "total")
