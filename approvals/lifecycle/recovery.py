"""What people do after a run was cut short, or the database was restored."""

from django.contrib.auth.models import User
from django.db import transaction

from approvals.base.audit import log
from approvals.base.errors import Conflict, Forbidden, Refusal
from approvals.governance.budgets import ledger
from approvals.governance.policies import quorum
from approvals.lifecycle import running
from approvals.lifecycle.moves import MOVES, lock, locked, move, note
from approvals.lifecycle.review import MAX_TEXT
from approvals.models import Call, Request, State
from runner.gate import Result

_RESTORED = "The service was restored from a backup. This may have gone on after that was made."


def record_finding(request_id: str, number: int, happened: bool, how: str, by: User) -> None:
    """Record whether a call in doubt took effect. If it did not, its budgets are refunded."""
    if not how.strip() or len(how) > MAX_TEXT or "\0" in how:
        raise Refusal("invalid", f"Say how you know, in at most {MAX_TEXT:,} characters.")
    with locked(request_id, State.INTERRUPTED, State.FAILED) as request:
        if not quorum.of(request).may_answer(by):
            raise Forbidden("forbidden", "Only its reviewers and admins can record what happened.")
        call = Call.objects.filter(run__request=request, number=number).first()
        if call is None or not call.in_doubt or request.erased_at:
            raise Conflict("not-in-doubt", "That call is not in doubt, or no longer.")
        call.happened, call.finding, call.found_by = happened, how, by
        call.save(update_fields=["happened", "finding", "found_by"])
        note(request, "call.resolved", by, number=number, happened=happened, how=how)
        ledger.settle(request)


@transaction.atomic
def end_open_requests() -> int:
    ids = Request.objects.filter(state__in=MOVES).values_list("pk", flat=True)
    for request in (ended := [lock(each) for each in ids]):
        if request.state == State.RUNNING:
            running.finish(request.id, Result("interrupted", "restored", _RESTORED))
        else:
            move(request, State.CANCELLED, None, _RESTORED)
    log.record("service.restored", None, "service", ended=len(ended))
    return len(ended)
