"""What a run worker does with a request: run it, or preview it."""

import logging
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from time import monotonic, sleep
from typing import Any

from django import db
from django.conf import settings
from django.utils import timezone

from approvals.base import earlier_runs, leases, outages, route_layers
from approvals.base.layers import catalogue
from approvals.base.signing import public_keys, signing_key, why_unknown
from approvals.base.sql import rows
from approvals.governance.rules import named_lists
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import previews, running
from approvals.lifecycle.brakes import halt_of_preview
from approvals.lifecycle.revalidation import obstacle
from approvals.models import Preview, Receipt, Request, Run
from approvals.workers.journal import DatabaseJournal, PreviewJournal, RehearsalJournal
from clauz3._declarations.run_warnings import collecting_warnings
from records.receipts import Pin
from runner import gate
from runner.endings import Limits
from runner.gate import Result
from runner.pinning import Pinned, Rehearsing
from runner.previews import Previewing
from runner.text import brief

logger = logging.getLogger(__name__)

KEEP_RESULT_SECONDS = 300  # how long a worker tries to store how a run ended
_RETRY_SECONDS = 1
_MOST_WARNINGS = 5
BehindGate = Callable[..., Result]  # `gate.run`, lacking only its `journal` and its `mode`


def run(request: Request) -> None:
    receipt = request.receipt = rows.one(Receipt, request=request.id)
    if why := why_unknown(receipt.jws):  # Leave the receipt unspent, for a worker that has the key.
        logger.error("The receipt was %s", why)
        raise leases.Failed("The run worker does not have the key that signed the receipt.")
    behind_gate = _gate_for(request, receipt.jws)
    pin = receipt.preview.pin if receipt.preview else None
    started = running.start(receipt, f"{socket.gethostname()}:{os.getpid()}", recheck(request))
    if started is None:
        return
    route_layers.traceparent.set(started.request.traceparent)
    try:
        with collecting_warnings() as warnings:
            if pin:
                result, difference = _run_pinned(request, started, pin, behind_gate)
            else:
                result, difference = behind_gate(journal=DatabaseJournal(started)), None
    except Exception as error:
        cause = f"The service failed during the run ({type(error).__name__})."
        _finish(started, Result("interrupted", "service-error", cause))
        raise
    _finish(started, result, [*warnings.values()], difference)


def _finish(
    run: Run, result: Result, warnings: Sequence[str] = (), difference: dict[str, Any] | None = None
) -> None:
    """Only this worker knows the result, so it waits for a database or a key that is away.

    If it waits in vain, the sweeper ends the run once the lease has lapsed.
    """
    deadline = monotonic() + KEEP_RESULT_SECONDS
    while True:
        try:
            return running.finish(run.request_id, result, warnings, difference)
        except Exception as error:
            if not (cause := outages.notice(error)) or monotonic() >= deadline:
                raise
            logger.warning("The run's result is not stored yet. %s", cause)
        # Not the journal's renewal, which a brake or a lapse refuses: no more calls can follow.
        with suppress(db.Error):
            unfinished = Run.objects.filter(pk=run.pk, finished_at=None)
            unfinished.update(lease_until=timezone.now() + settings.LEASE)
        sleep(_RETRY_SECONDS)


def _run_pinned(
    request: Request, started: Run, pin: Pin, behind_gate: BehindGate
) -> tuple[Result, dict[str, Any] | None]:
    rehearsing = Rehearsing(request.program, request.tools, previews.reads_of(request), pin)
    with collecting_warnings():  # and dropping them, since the agent reads a run's warnings
        rehearsed = behind_gate(journal=RehearsalJournal(started), mode=rehearsing)
    running.record_rehearsal(request.id, rehearsing.reads)
    if objection := rehearsing.objection(rehearsed):
        return objection, rehearsing.difference
    pinned = Pinned(pin)
    return behind_gate(journal=DatabaseJournal(started), mode=pinned), pinned.difference


def preview(preview: Preview) -> None:
    request = preview.request
    if halt := halt_of_preview(request.id):
        return fail_preview(preview, halt)
    if why := found.why if (found := obstacle(request)) else recheck(request).objection:
        return fail_preview(preview, f"Nothing was read: {why}.")
    mode = Previewing(request.program, request.tools, previews.reads_of(request), preview.clock)
    journal = PreviewJournal(preview, mode)
    with collecting_warnings() as warnings:
        result = _gate_for(request, preview.jws)(journal=journal, mode=mode)
    said = [brief(str(each)) for each in dict.fromkeys(warnings.values())][:_MOST_WARNINGS]
    return previews.finish(preview, result, mode.calls, mode.reads, said, journal.skipped)


def fail_preview(preview: Preview, cause: str) -> None:
    previews.finish(preview, Result("failed", "not-run", cause))


def _gate_for(request: Request, receipt: str) -> BehindGate:
    return partial(
        gate.run,
        request.program,
        request.inputs,
        catalogue(),
        receipt,
        public_keys(),
        limits=Limits(call_seconds=settings.CALL_SECONDS, exchanged_bytes=settings.RUN_BYTES),
        lists=named_lists.signed_for(request.ruling["rested_on"]),
        worst_case=request.worst_case,
        resumed=earlier_runs.to_skip(request),
        signing_key=signing_key,
        tidy_thread=db.connections.close_all,
    )
