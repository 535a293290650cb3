from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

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
from approvals.web import excerpts
from approvals.web.admin.readonly import BULK_OF_REQUEST, ReadOnlyAdmin, untrusted

_OF_ITS_REQUEST = tuple(f"request__{name}" for name in BULK_OF_REQUEST)


@admin.register(Decision)
class DecisionAdmin(ReadOnlyAdmin):
    list_display = ("request", "choice", "reviewer", "created_at")
    list_select_related = ("request", "reviewer")
    bulky = _OF_ITS_REQUEST
    list_filter = ("choice",)
    ordering = ("-id",)


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    list_display = ("request", "kind", "author", "created_at")
    list_select_related = ("request__agent", "reviewer")
    bulky = _OF_ITS_REQUEST
    readonly_fields = ("request", "author", "created_at", "shown_text")
    shown_text = untrusted("text")
    exclude = ("reviewer", "text")
    ordering = ("-id",)


@admin.register(Receipt)
class ReceiptAdmin(ReadOnlyAdmin):
    list_display = ("id", "request", "issued_at", "expires_at")
    list_select_related = ("request",)
    bulky = _OF_ITS_REQUEST
    search_fields = ("=id", "=request__id")
    ordering = ("-issued_at",)


@admin.register(Preview)
class PreviewAdmin(ReadOnlyAdmin):
    list_display = ("id", "request", "asked_by", "code", "count", "created_at")
    list_select_related = ("request", "asked_by")
    bulky = ("calls", "skipped", "difference", *_OF_ITS_REQUEST)
    search_fields = ("=id", "=request__id")
    readonly_fields = ("shown_error",)
    shown_error = untrusted("error")
    exclude = ("salt", "error", "calls", "warnings", "difference")  # its request's page has those
    ordering = ("-created_at",)


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ("request", "code", "isolation", "started_at", "finished_at")
    list_select_related = ("request",)
    bulky = ("output", "result", *_OF_ITS_REQUEST)
    search_fields = ("=request__id",)
    readonly_fields = ("shown_output", "shown_result")
    shown_output = untrusted("output")
    shown_result = untrusted("result")
    exclude = ("output", "result")


@admin.register(Call)
class CallAdmin(ReadOnlyAdmin):
    list_display = ("run", "number", "tool", "status", "started_at")
    list_select_related = ("run",)
    bulky = ("run__output", "run__result")
    search_fields = ("=run__request__id", "=tool")
    readonly_fields = ("status", "shown_arguments", "shown_answer", "shown_error")
    shown_error = untrusted("error")
    exclude = ("arguments", "answer", "error")
    ordering = ("-id",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Call]:
        return excerpts.with_starts(super().get_queryset(request))

    @admin.display(description="arguments")
    def shown_arguments(self, call: Call) -> str:
        return _part(call, "arguments")

    @admin.display(description="answer")
    def shown_answer(self, call: Call) -> str:
        return _part(call, "answer")


def _part(call: Call, what: str) -> str:
    part = getattr(excerpts.excerpt(call), what)
    if not part.is_cut:
        return str(part.text)
    return render_to_string("approvals/calls/cut.html", {"call": call, "part": part, "what": what})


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
