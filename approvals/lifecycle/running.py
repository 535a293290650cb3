"""The start and the end of a run."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.base import governed
from approvals.base.audit import log
from approvals.base.errors import Paused
from approvals.base.signing import signing_key
from approvals.base.sql import queries, rows
from approvals.governance.budgets import ledger
from approvals.governance.policies import matching
from approvals.governance.rules.rechecking import Recheck
from approvals.lifecycle import searching, standing
from approvals.lifecycle.moves import change, lock, locked, move, not_run
from approvals.lifecycle.revalidation import obstacle
from approvals.models import Call, Receipt, Request, Run, State
from records import journal
from records.receipts import Outcome, hash_result
from runner.gate import Result
from runner.text import brief

_MOST_WARNINGS = 5
_ENDING = ["finished_at", "code", "line", "output", "result", "isolation", "not_reached"]
_GONE = Result(
    "interrupted", "lease-lost", "The worker stopped answering. The run is not started again."
)


def start(receipt: Receipt, worker: str, recheck: Recheck) -> Run | None:
    """Spend the receipt. Returns None, and fails the request, if the approval no longer holds.

    `recheck` is what the rules said just now.
    """

    def begin(request: Request) -> Run | None:
        if request.grant_id:
            request.grant = lock(request.grant_id)  # so that it is not revoked before we commit
        with governed.held():
            if request.held or governed.paused():
                raise Paused
            if why := _why_not(request, receipt, recheck):
                move(request, State.FAILED, None, not_run(why))
                return None
        until = timezone.now() + settings.LEASE
        run = Run(request=request, receipt_id=receipt.id, worker=worker, lease_until=until)
        along = [rows.insert(run)]
        move(request, State.RUNNING, None, along=along, receipt=receipt.id, worker=worker)
        return run

    return change(receipt.request, State.APPROVED, begin)


def _why_not(request: Request, receipt: Receipt, recheck: Recheck) -> str | None:
    if found := obstacle(request):
        return found.why
    if why := standing.why_not_run(request):
        return why
    unasked = receipt.approved_by["kind"] not in ("person", "standing")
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
        _settle(request, _locked_run(request), result, warnings)


def interrupt_if_lapsed(request_id: str) -> None:
    with locked(request_id, State.RUNNING) as request:
        if (run := _locked_run(request)).lease_until <= timezone.now():
            _settle(request, run, _GONE)


def _locked_run(request: Request) -> Run:
    """Each entry of the journal writes to this row, so none is made until we commit."""
    request.run = rows.one(Run, locking=True, request=request.id)
    return request.run


def _settle(request: Request, run: Run, result: Result, warnings: Sequence[str] = ()) -> None:
    """This must be the last thing that its transaction does."""
    state, key = State(result.state), signing_key()
    run.finished_at = timezone.now()
    run.code, run.line, run.output = result.code, result.line, result.output
    run.result, run.isolation = result.result, result.isolation or ""
    if state != State.SUCCEEDED:
        run.not_reached = [each["text"] for each in request.guarantees if each["at_exit"]]
    calls = sorted(rows.load(Call, run=run.pk), key=lambda call: call.number)
    digest = journal.digest(call.as_record() for call in calls)
    searching.index_calls(request, calls)
    move(
        request,
        state,
        None,
        _in_brief(warnings) if state == State.SUCCEEDED else result.message,
        changed=["search_text"],
        along=[rows.save(run, _ENDING), *ledger.settlement(request, calls)],
        code=result.code,
        journal=digest,
    )
    outcome = partial(
        Outcome,
        sub=request.id,
        receipt=run.receipt_id,
        state=result.state,
        isolation=result.isolation,
        journal=digest,
        result=hash_result(run.result),
        iat=int(run.finished_at.timestamp()),
    )
    head = queries.seal()  # The outcome names this event, so here alone the chain waits for us.
    run.outcome = outcome(audit_seq=head.seq, audit_hash=head.hash).sign(key)
    rows.write_and_commit(rows.save(run, ["outcome"]))


def _in_brief(warnings: Sequence[str]) -> str:
    shown = [brief(str(each)) for each in dict.fromkeys(warnings)]
    if (more := len(shown) - _MOST_WARNINGS) > 0:
        shown[_MOST_WARNINGS:] = [f"And {more:,} more."]
    return " ".join(shown)
