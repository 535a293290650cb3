"""The gate's journals, on the database. Every entry renews a lease."""

import time
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import leases
from approvals.base.audit import log
from approvals.lifecycle import recovery
from approvals.lifecycle.brakes import halt_of, halt_of_preview
from approvals.models import Preview, Request, Run
from clauz3._types import wire
from records import receipts
from records.hashing import hash_text
from records.journal import Call
from runner.gate import Halted
from runner.previews import Previewing

_REQUEST_LOCK = Request.objects.select_for_update(no_key=True).values("pk")
_RENEWAL_SECONDS = 0.5  # between renewals for calls that are held back, which are quick and many


class DatabaseJournal:
    def __init__(self, run: Run) -> None:
        self._run = run

    def holds(self, receipt: receipts.Receipt) -> bool:
        ours = (receipt.jti, receipt.sub) == (self._run.receipt_id, self._run.request_id)
        return ours and self._leased().exists()

    def about_to_call(self, call: Call) -> bool:
        lease_ends = timezone.now() + settings.LEASE
        with transaction.atomic():
            if not self._may_call():
                return False
            self._begin(call)
        # A worker that hung during the commit may have been given up, and its run resumed.
        return timezone.now() < lease_ends

    def keep_alive(self) -> bool:
        """Renew the lease between entries, and say if it is still ours. May raise `Halted`."""
        with transaction.atomic():
            return self._may_call()

    def _begin(self, call: Call) -> None:
        row = {"number": call.number, "tool": call.tool, "line": call.line}
        row["arguments"], arguments = call.arguments, hash_text(call.arguments)
        if call.done_in:
            self._run.calls.create(
                **row, done_in=call.done_in, answer=call.answer or "", finished_at=timezone.now()
            )
            self._record("call.skipped", call, arguments=arguments, done_in=call.done_in)
        else:
            self._run.calls.create(**row)
            self._record("call.started", call, arguments=arguments)

    def record_result(self, call: Call) -> None:
        with transaction.atomic():
            if self._renew() or Run.objects.filter(pk=self._run.pk, finished_at=None).exists():
                self._complete(call, late=False)
                return
        with recovery.learning_more(self._run.request_id) as request:
            self._complete(call, late=True)
            if not call.known_failure:
                recovery.overturn_finding(request, call.number)

    def _complete(self, call: Call, late: bool) -> None:
        self._run.calls.filter(number=call.number).update(
            finished_at=timezone.now(),
            answer=call.answer or "",
            error=call.error,
            known_failure=call.known_failure,
            late=late,
        )
        answer = None if call.answer is None else hash_text(call.answer)
        self._record("call.finished", call, answer=answer, error=call.error, late=late)

    def _may_call(self) -> bool:
        if not self._renew():
            return False
        log.lock()
        if halt := halt_of(self._run):
            raise Halted(halt)
        return True

    def _leased(self) -> QuerySet[Run]:
        return Run.objects.filter(pk=self._run.pk, finished_at=None, lease_until__gt=timezone.now())

    def _renew(self) -> bool:
        # The sweeper takes this lock to interrupt a run, so the two cannot interleave.
        _REQUEST_LOCK.get(pk=self._run.request_id)
        return bool(self._leased().update(lease_until=timezone.now() + settings.LEASE))

    def _record(self, kind: str, call: Call, **content: object) -> None:
        log.record(kind, None, self._run.request_id, number=call.number, tool=call.tool, **content)


class RehearsalJournal(DatabaseJournal):
    """Heeds the run's lease and brakes, and writes down no call: the agent reads a run's calls."""

    _next_renewal = 0.0

    def holds(self, receipt: receipts.Receipt) -> bool:
        if time.monotonic() >= self._next_renewal:  # it may go a long time between reads
            self._next_renewal = time.monotonic() + _RENEWAL_SECONDS
            with transaction.atomic():
                self._renew()
        return super().holds(receipt)

    @transaction.atomic
    def about_to_call(self, call: Call) -> bool:
        return self._may_call()

    def record_result(self, call: Call) -> None:
        """What a rehearsal reads is not kept."""


class PreviewJournal:
    """Heeds the brakes before each read, and reports progress."""

    def __init__(self, preview: Preview, previewing: Previewing) -> None:
        self._preview, self._previewing = preview, previewing
        self.skipped: list[dict[str, Any]] = []
        self._next_renewal = 0.0

    def holds(self, receipt: receipts.Receipt) -> bool:
        ours = (receipt.jti, receipt.sub) == (self._preview.id, self._preview.request_id)
        return ours and (time.monotonic() < self._next_renewal or self._renew())

    def about_to_call(self, call: Call) -> bool:
        ours = self.keep_alive()
        if call.done_in:
            self.skipped.append({"tool": call.tool, "arguments": wire.loads(call.arguments)})
        return ours

    def keep_alive(self) -> bool:
        if halt := halt_of_preview(self._preview.request_id):
            raise Halted(halt)
        return self._renew()

    def record_result(self, call: Call) -> None:
        """What a preview reads is not kept."""

    def _renew(self) -> bool:
        self._next_renewal = time.monotonic() + _RENEWAL_SECONDS
        return leases.renew(self._preview, count=len(self._previewing.calls))
