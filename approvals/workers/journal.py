"""The gate's journals, on the database. Every entry renews a lease."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from approvals import models
from approvals.base import governed, leases
from approvals.base.audit import log
from approvals.base.sql import queries, rows
from approvals.lifecycle import recovery
from approvals.lifecycle.brakes import halt_of, halt_of_preview
from approvals.models import Preview, Run
from clauz3._types import wire
from records import receipts
from records.hashing import hash_text
from records.journal import Call
from runner.gate import Halted
from runner.previews import Previewing

logger = logging.getLogger(__name__)

T = TypeVar("T")
_RENEWAL_SECONDS = 0.5  # between renewals for calls that are held back, which are quick and many
_RECONNECT_SECONDS = 0.2


class DatabaseJournal:
    """On Postgres an entry is one statement: the lease, the call and the audit event."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def holds(self, receipt: receipts.Receipt) -> bool:
        return (receipt.jti, receipt.sub) == (self._run.receipt_id, self._run.request_id)

    def about_to_call(self, call: Call) -> bool:
        def announce(again: bool) -> bool:
            try:
                return self._unless_braked(lambda renewal: self._begin(call, renewal))
            except IntegrityError:
                if not again:
                    raise
                return True  # the last try did commit, though we did not hear of it

        lease_ends = timezone.now() + settings.LEASE
        # A worker that hung during the commit may have been given up, and its run resumed.
        return _reconnecting(announce) and timezone.now() < lease_ends

    def keep_alive(self) -> bool:
        """Renew the lease between entries, and say if it is still ours. May raise `Halted`."""
        return _reconnecting(lambda again: self._unless_braked(rows.write))

    def record_result(self, call: Call) -> None:
        def record(again: bool) -> None:
            if again and self._is_complete(call):
                return
            now = timezone.now()
            renewal = queries.renew_for_a_result(self._run, now, now + settings.LEASE)
            if not self._complete(call, renewal, late=False):
                with recovery.learning_more(self._run.request_id) as request:
                    self._complete(call, late=True)
                    if not call.known_failure:
                        recovery.overturn_finding(request, call.number)

        _reconnecting(record)

    def _unless_braked(self, write: Callable[[rows.Write], bool]) -> bool:
        """Have `write` renew the lease, so that it fails if a brake was pulled since we looked."""
        while True:
            version, now = governed.version(), timezone.now()
            if halt := halt_of(self._run.request):
                raise Halted(halt)
            if write(queries.renew_for_a_call(self._run, now, now + settings.LEASE, version)):
                return True
            with governed.as_of_now():
                run = Run.objects.only("finished_at", "lease_until", "stopped_by").get(
                    pk=self._run.pk
                )
            if run.finished_at or run.lease_until <= timezone.now():
                return False
            if run.stopped_by:
                raise Halted(f"{run.stopped_by.username} stopped the run.")

    def _begin(self, call: Call, renewal: rows.Write) -> bool:
        row = models.Call(run_id=self._run.pk, number=call.number, tool=call.tool, line=call.line)
        row.arguments, content = call.arguments, {"arguments": hash_text(call.arguments)}
        if call.done_in:
            row.done_in, row.answer = call.done_in, call.answer or ""
            row.finished_at, content["done_in"] = timezone.now(), call.done_in
        kind = "call.skipped" if call.done_in else "call.started"
        return self._record(kind, call, renewal, rows.insert(row), **content)

    def _complete(self, call: Call, *first: rows.Write, late: bool) -> bool:
        result: dict[str, object] = {"answer": call.answer or "", "error": call.error, "late": late}
        result |= {"finished_at": timezone.now(), "known_failure": call.known_failure}
        change = rows.update(models.Call, result, run=self._run.pk, number=call.number)
        answer = None if call.answer is None else hash_text(call.answer)
        content = {"answer": answer, "error": call.error, "late": late}
        return self._record("call.finished", call, *first, change, **content)

    def _is_complete(self, call: Call) -> bool:
        """The lock waits for a commit that may still be on its way from the lost connection."""
        with transaction.atomic():
            rows.one(Run, locking=True, pk=self._run.pk)
            return self._run.calls.filter(number=call.number, finished_at__isnull=False).exists()

    def _record(self, kind: str, call: Call, *changes: rows.Write, **content: object) -> bool:
        about = {"number": call.number, "tool": call.tool}
        return log.record(kind, None, self._run.request_id, *changes, **about, **content)


def _reconnecting(action: Callable[[bool], T]) -> T:
    """Try for as long as a lease lasts. `action` is told if an earlier try may have committed."""
    give_up, again = time.monotonic() + settings.LEASE.total_seconds(), False
    while True:
        try:
            return action(again)
        except (OperationalError, InterfaceError) as error:
            if connection.in_atomic_block or time.monotonic() > give_up:
                raise
            if not again:
                logger.warning("The journal lost the database, and will try again: %s", error)
            connection.close()
            time.sleep(_RECONNECT_SECONDS if again else 0)
            again = True


class RehearsalJournal(DatabaseJournal):
    """Heeds the run's lease and brakes, and writes down no call: the agent reads a run's calls."""

    _next_renewal = 0.0

    def holds(self, receipt: receipts.Receipt) -> bool:
        if time.monotonic() >= self._next_renewal:  # it may go a long time between reads
            now, self._next_renewal = timezone.now(), time.monotonic() + _RENEWAL_SECONDS
            rows.write(queries.renew_for_a_result(self._run, now, now + settings.LEASE))
        return super().holds(receipt)

    def about_to_call(self, call: Call) -> bool:
        return self.keep_alive()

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
