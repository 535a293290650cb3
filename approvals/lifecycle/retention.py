"""Erases the content of old requests. Their decisions and guarantees are kept."""

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base.audit import log
from approvals.lifecycle import resuming
from approvals.lifecycle.moves import MOVES, lock
from approvals.models import AuditEvent, Call, Request, Run, State
from records.audit import ERASED

_BATCH = 200  # per sweep, so that more urgent work is not delayed


def due() -> QuerySet[Request]:
    if settings.RETENTION is None:
        return Request.objects.none()
    cutoff = timezone.now() - settings.RETENTION
    old = Request.objects.filter(erased_at=None, created_at__lt=cutoff, updated_at__lt=cutoff)
    unneeded = old.exclude(state__in=MOVES).exclude(pk__in=resuming.needed_runs())
    return unneeded.order_by("created_at")[:_BATCH]


@transaction.atomic
def erase(request_id: str) -> None:
    resuming.lock_chain(request_id)
    request = lock(request_id)
    if request.erased_at or request.state == State.STANDING or resuming.open_resume(request):
        return
    request.erased_at, request.version = timezone.now(), request.version + 1
    request.program = request.intent = request.reason = request.idempotency_key = ""
    request.inputs, request.search_text = {}, request.agent.name.lower()
    if request.proof:
        request.proof |= {
            "diagnostics": [],
            "warnings": [],
            "stops": [each | {"message": ""} for each in request.stops],
            "counterexample": None,
            "steps": None,
            "clues": None,
            "flows": None,  # they name the keys that the program reads
            "input_flows": None,
            "parameters": None,
            "guarantees": request.guarantees,
            "worst_case": [each | {"arguments": []} for each in request.worst_case],
        }
    request.save()
    request.messages.update(text="")
    Run.objects.filter(request=request).update(output="", result=None)
    calls = Call.objects.filter(run__request=request)
    calls.update(arguments="{}", answer="", finding="")
    calls.filter(error__isnull=False).update(error="")
    request.previews.update(calls=[], skipped=[], warnings=[], difference=None, salt="")
    request.previews.exclude(error="").update(error="The cause was erased.")
    events = AuditEvent.objects.filter(subject=request.id, content__isnull=False)
    log.record(ERASED, None, request.id, events=events.update(content=None))
