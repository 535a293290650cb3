"""The start and the end of a run."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.base.audit import log
from approvals.base.errors import Paused
from approvals.base.signing import signing_key
from approvals.governance.policies import matching
from approvals.governance.rules.rechecking import Recheck
from approvals.lifecycle import searching, standing
from approvals.lifecycle.moves import locked, move
from approvals.lifecycle.revalidation import obstacle
from approvals.models import Pause, Request, Run, State
from records import journal
from records.receipts import Outcome, hash_result
from runner.gate import Result
from runner.text import brief

_MOST_WARNINGS = 5
_GONE = Result(
    "interrupted", "lease-lost", "The worker stopped answering. The run is not started again."
)


def start(request_id: str, worker: str, recheck: Recheck) -> Run | None:
    """Spend the receipt. Returns None, and fails the request, if the approval no longer holds.

    `recheck` is what the rules said just now.
    """
    with locked(request_id, State.APPROVED) as request:
        log.lock()  # so that no rule, policy or agent changes between the check and the start
        if request.held or Pause.objects.exists():
            raise Paused
        if why := _why_not(request, recheck):
            move(request, State.FAILED, None, f"Nothing was run: {why}. Submit it again.")
            return None
        run = Run.objects.create(
            request=request,
            receipt=request.receipt,
            worker=worker,
            lease_until=timezone.now() + settings.LEASE,
        )
        move(request, State.RUNNING, None, receipt=run.receipt_id, worker=worker)
        return run


def _why_not(request: Request, recheck: Recheck) -> str | None:
    if found := obstacle(request):
        return found.why
    if why := standing.why_not_run(request):
        return why
    unasked = request.receipt.approved_by["kind"] not in ("person", "standing")
    if unasked and (strict := [each for each in matching.governing(request) if each.needs_people]):
        return f'the policy "{strict[0].name}" no longer lets a rule approve it'
    return recheck.why_not()


def record_rehearsal(request_id: str, reads: Mapping[str, int]) -> None:
    """One event for all its reads: see `approvals.lifecycle.previews`."""
    with locked(request_id, State.RUNNING) as request:
        log.record("preview.rehearsed", None, request.id, reads=reads)


def finish(
    request_id: str,
    result: Result,
    warnings: Sequence[str] = (),
    difference: dict[str, Any] | None = None,
) -> None:
    """`warnings` are the tools' own. They become the reason of a run that succeeded.

    `difference` is where a pinned run left its preview. It is kept there, away from the agent.
    """
    with locked(request_id, State.RUNNING) as request:
        if difference:
            request.previews.filter(pk=request.receipt.preview_id).update(difference=difference)
        _settle(request, result, warnings)


def interrupt_if_lapsed(request_id: str) -> None:
    with locked(request_id, State.RUNNING) as request:
        if request.run.lease_until <= timezone.now():
            _settle(request, _GONE)


def _settle(request: Request, result: Result, warnings: Sequence[str] = ()) -> None:
    run, state = request.run, State(result.state)
    run.finished_at = timezone.now()
    run.code, run.line, run.output = result.code, result.line, result.output
    run.result, run.isolation = result.result, result.isolation or ""
    if state != State.SUCCEEDED:
        run.not_reached = [each["text"] for each in request.guarantees if each["at_exit"]]
    calls = journal.digest(call.as_record() for call in run.calls.all())
    reason = _in_brief(warnings) if state == State.SUCCEEDED else result.message
    head = move(request, state, None, reason, code=result.code, journal=calls)
    run.outcome = Outcome(
        sub=request.id,
        receipt=run.receipt_id,
        state=result.state,
        isolation=result.isolation,
        journal=calls,
        result=hash_result(run.result),
        audit_seq=head.seq,
        audit_hash=head.hash,
        iat=int(run.finished_at.timestamp()),
    ).sign(signing_key())
    run.save()
    searching.add(request, searching.arguments_of(run))


def _in_brief(warnings: Sequence[str]) -> str:
    shown = [brief(str(each)) for each in dict.fromkeys(warnings)]
    if (more := len(shown) - _MOST_WARNINGS) > 0:
        shown[_MOST_WARNINGS:] = [f"And {more:,} more."]
    return " ".join(shown)
