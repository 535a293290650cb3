"""Standing approvals. A *grant* is a request that people approved for all inputs.

It has no receipt and never runs. It approves the agent's later requests for the same program.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from approvals.base import governed
from approvals.base.layers import catalogue
from approvals.base.sql import queries
from approvals.governance.policies import quorum
from approvals.lifecycle.comparing import covers
from approvals.lifecycle.moves import fail, lock, move, not_run
from approvals.lifecycle.revalidation import digest_matches
from approvals.models import Request, State

DAY = timedelta(hours=24)
MOST_DAYS = 366
MOST_RUNS_PER_DAY = 10_000


def grant(votes: quorum.Quorum, by: User, comment: str) -> None:
    """Let a locked request stand, now that its quorum is met. Its days start here."""
    request = votes.request
    assert request.standing
    request.granted_at = timezone.now().replace(microsecond=0)  # as a receipt's time is
    request.expires_at = request.granted_at + request.standing["days"] * DAY
    move(
        request,
        State.STANDING,
        by,
        comment,
        changed=["granted_at"],
        verdict=request.proof["verdict"],
        standing=request.standing,
        people=votes.names,
        policies=votes.policy_versions,
    )


def grants_for(request: Request) -> list[str]:
    """The ids of all that its agent was ever granted for this very source, oldest first."""
    return [] if request.standing else queries.grants_for(request)


def choose(request: Request, grants: Sequence[Request]) -> tuple[Request | None, str]:
    """A grant that approves this locked and proved request. If none does, why the newest does not.

    Lock the grants, as each approval under one and each end of one does, and hold governance.
    """
    reason = ""
    for each in sorted(grants, key=lambda each: each.state == State.STANDING):
        if (why := why_ended(each) or _why_not_for(each, request)) is None:
            return each, ""
        reason = f"The standing approval {each.id} does not approve this: {why}."
    return None, reason


def held_back(grant: Request, doubts: list[str]) -> str:
    """Why a request waits although this grant covers it, as when it is over a budget."""
    return " ".join([f"The standing approval {grant.id} does not approve this.", *doubts])


def _why_not_for(grant: Request, request: Request) -> str | None:
    assert grant.standing
    if grant.proof_outdated:
        return "an older prover proved it, and it is being proved again"
    # The grant's steps have gaps where the inputs go, so they never equal those of a run.
    if not covers(grant.proof | {"steps": None}, request.proof, catalogue()):
        return "with these inputs, the proof does not confirm all that its reviewers read"
    if used_today(grant) >= (most := grant.standing["runs_per_day"]):
        return f"it allows {most:,} a day, and has approved that many today"
    return None


def used_today(grant: Request) -> int:
    """How many requests it has approved in its current day, however they ended.

    Its days are counted from its approval. With a sliding window, a nightly job that started a
    second earlier than the night before would have to wait.
    """
    assert grant.granted_at
    began = grant.granted_at + (timezone.now() - grant.granted_at) // DAY * DAY
    return grant.uses.filter(receipt__issued_at__gte=began).count()


def why_ended(grant: Request) -> str | None:
    """Why it no longer stands, even if its state does not show that yet."""
    if grant.state != State.STANDING:
        return "it was revoked" if grant.state == State.CANCELLED else "it has lapsed"
    if grant.overdue:
        return "its days are over"
    if not digest_matches(grant):
        return "the source or settings of a layer have changed"
    votes = quorum.of(grant)
    if policy := votes.needs_preview:
        return f'the policy "{policy.name}" now needs a preview of each run'
    if short := next((each.policy for each in votes.tallies if each.missing), None):
        if short.pk:
            return f'its approvers no longer satisfy the policy "{short.name}"'
        return "none of its approvers is still a reviewer"
    return None


def lapse_if_unsupported(grant_id: str) -> None:
    """End it if it no longer stands."""
    if not why_ended(Request.objects.get(pk=grant_id)):  # no locks yet, since nearly all stand
        return
    with transaction.atomic():
        grant = lock(grant_id)
        with governed.held():
            why = grant.state == State.STANDING and why_ended(grant)
        if why:
            move(grant, State.EXPIRED, None, f"It has lapsed: {why}.")


def why_not_run(request: Request) -> str | None:
    """Why an approved request may not start after all, if a grant approved it."""
    if request.grant and (why := why_ended(request.grant)):
        return f"the standing approval {request.grant_id} no longer approves it: {why}"
    return None


def stranded() -> QuerySet[Request]:
    """Approved requests whose grant has ended. None can start, but each still holds its budget."""
    waiting = Request.objects.filter(state=State.APPROVED, grant__isnull=False)
    return waiting.exclude(grant__state=State.STANDING)


def fail_stranded(request_id: str) -> None:
    why = why_not_run(Request.objects.get(pk=request_id))
    assert why  # a grant that has ended never stands again
    fail(request_id, State.APPROVED, not_run(why))


def as_approver(grant: Request) -> dict[str, Any]:
    """A receipt's `approved_by`. With `people`, older verifiers would say that they saw the run."""
    votes = quorum.of(grant)
    return {
        "kind": "standing",
        "name": grant.id,
        "digest": grant.digest,
        "approvers": votes.names,
        "policies": votes.policy_versions,
    }
