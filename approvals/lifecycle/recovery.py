"""What is learnt after a run was cut short, and what follows a restore of the database."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction

from approvals.base import earlier_runs
from approvals.base.audit import log
from approvals.base.errors import Conflict, Forbidden, Refusal
from approvals.governance.budgets import ledger
from approvals.governance.policies import quorum
from approvals.lifecycle import resuming, running
from approvals.lifecycle.moves import MOVES, lock, locked, move, note
from approvals.lifecycle.review import MAX_TEXT
from approvals.models import Call, Request, State
from approvals.models.requests import ENDED_EARLY
from runner.gate import Result

_RESTORED = "The service was restored from a backup. This may have gone on after that was made."
_OUTDATED = "More has become known about what an earlier run did."


@contextmanager
def learning_more(request_id: str) -> Iterator[Request]:
    """Lock a run that ended early, in order to change what is known about its calls.

    If that changes what an open resume may skip, the resume ends: it was judged on other facts.
    """
    with transaction.atomic():
        resuming.lock_chain(request_id)
        with locked(request_id, *ENDED_EARLY) as request:
            later = resuming.open_resume(request)
            resume = lock(later.id) if later else None
            before = resume and _known_to(resume)
            yield request
            if resume is None or resume.state not in MOVES or _known_to(resume) == before:
                return
            if resume.state == State.RUNNING:
                running.finish(resume.id, Result("interrupted", "resume-outdated", _OUTDATED))
            else:
                move(resume, State.FAILED, None, f"Nothing was run. {_OUTDATED}")


def _known_to(resume: Request) -> object:
    done = [(each.pk, each.answer) for each in earlier_runs.changes_done(resume)]
    return done, earlier_runs.changes_in_doubt(resume.earlier_runs)


def record_finding(request_id: str, number: int, happened: bool, how: str, by: User) -> None:
    """Record whether a call in doubt took effect. If it did not, its budgets are refunded."""
    if not how.strip() or len(how) > MAX_TEXT or "\0" in how:
        raise Refusal("invalid", f"Say how you know, in at most {MAX_TEXT:,} characters.")
    with learning_more(request_id) as request:
        if not quorum.of(request).may_answer(by):
            raise Forbidden("forbidden", "Only its reviewers and admins can record what happened.")
        call = Call.objects.filter(run__request=request, number=number).first()
        if call is None or not call.in_doubt or request.erased_at:
            raise Conflict("not-in-doubt", "That call is not in doubt, or no longer.")
        call.happened, call.finding, call.found_by = happened, how, by
        call.save(update_fields=["happened", "finding", "found_by"])
        note(request, "call.resolved", by, number=number, happened=happened, how=how)
        ledger.settle_again(request)


def overturn_finding(request: Request, number: int) -> None:
    """The call has ended late. Whoever found that it had not happened was looking too soon."""
    too_soon = request.run.calls.filter(number=number, happened=False)
    if too_soon.update(happened=None, finding="", found_by=None):
        note(request, "call.overturned", None, number=number)
        if not request.erased_at:  # its amounts are gone
            ledger.settle_again(request)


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
