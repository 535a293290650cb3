"""A reviewer's decisions."""

from django.contrib.auth.models import User

from approvals.base import governed
from approvals.base.errors import Conflict, Forbidden, OverBudget, Refusal
from approvals.base.roles import is_admin, may_decide
from approvals.governance.budgets import ledger
from approvals.governance.policies import quorum
from approvals.lifecycle import previews, searching, standing
from approvals.lifecycle.approval import approve
from approvals.lifecycle.moves import locked, move, note
from approvals.lifecycle.revalidation import obstacle
from approvals.models import Choice, Request, State
from approvals.models.requests import IN_REVIEW

MAX_TEXT = 10_000  # characters, in a comment, an answer or an intent
_PROOF_CHANGED = (
    "It was proved again, and the new proof promises less. Read it again, and decide. "
    "In the API, send that proof's `prover` with your decision."
)


def decide(
    request_id: str,
    reviewer: User,
    choice: str,
    *,
    digest: str,
    comment: str = "",
    override_budget: bool = False,
    messages_seen: int | None = None,
    prover: int | None = None,
    preview: str | None = None,
) -> None:
    """Record a decision, unless the request has changed since the reviewer saw it.

    `digest` and `prover` identify the program and the version of the proof that they saw.
    With the id of a `preview`, an approval is of exactly its changes.
    """
    if not may_decide(reviewer):
        raise Forbidden("forbidden", "Only reviewers and admins can decide.")
    states = (
        (*IN_REVIEW, State.APPROVED, State.STANDING) if choice == Choice.WITHDRAW else IN_REVIEW
    )
    with locked(request_id, *states) as request, governed.held():
        before = quorum.of(request)
        withdrawing_own = choice == Choice.WITHDRAW and reviewer.pk in before.approvals
        if not before.may_answer(reviewer) and not withdrawing_own:
            raise Forbidden("forbidden", before.why_not(reviewer) or "")
        if digest != request.digest:
            raise Conflict("stale", "That decision was about something else. Reload the request.")
        approving = choice == Choice.APPROVE
        if approving and messages_seen not in (None, request.messages.count()):
            raise Conflict(
                "stale", "More was said while you read. See the conversation, and decide."
            )
        if approving and request.votes_after is not None and prover != request.prover:
            raise Conflict("stale", _PROOF_CHANGED)
        if preview is not None and not approving:
            raise Refusal("invalid", "Only an approval can name a preview.")
        if preview is not None:
            previews.check_pinnable(request, preview)
        short = [each for each in ledger.demands(request) if not each.fits] if approving else []
        request.decisions.create(
            reviewer=reviewer,
            choice=choice,
            digest=digest,
            comment=comment,
            preview_id=preview,
            overrides={each.budget.name: each.budget.version for each in short if override_budget},
        )
        searching.add(request, [comment])
        match Choice(choice):
            case Choice.APPROVE:
                _approve(before, reviewer, comment, override_budget, short, preview)
            case Choice.REJECT:
                move(request, State.REJECTED, reviewer, comment)
            case Choice.REQUEST_INFO:
                _request_info(request, reviewer, comment)
            case Choice.WITHDRAW:
                _withdraw(before, reviewer, comment)


def _approve(
    before: quorum.Quorum,
    reviewer: User,
    comment: str,
    override: bool,
    short: list[ledger.Demand],
    preview: str | None,
) -> None:
    request = before.request
    if refusal := before.why_not(reviewer):
        raise Forbidden("may-not-approve", refusal)
    if override and not is_admin(reviewer):
        raise Forbidden("forbidden", "Only an admin can override a budget.")
    if override and not comment.strip():
        raise Refusal("invalid", "Put your reason for overriding the budget in the comment.")
    if found := obstacle(request):
        raise Conflict(found.code, f"This cannot be approved: {found.why}. {found.advice}")
    if preview is None and (policy := before.needs_preview):
        message = f'The policy "{policy.name}" needs you to preview this, and approve exactly that.'
        raise Conflict("preview-required", message)
    now = quorum.of(request, before.policies)
    newly_overridden = override and not all(before.overrides(each.budget) for each in short)
    if now.met and request.standing:
        standing.grant(now, reviewer, comment)
    elif now.met:
        approve(request, reviewer, comment, now)
    elif is_admin(reviewer) and (left := [e for e in short if not now.overrides(e.budget)]):
        # Refuse, or it would leave the admin's inbox and wait for someone who cannot override.
        raise OverBudget(" ".join(each.shortfall for each in left))
    elif before.counts(reviewer) and before.preview_id == preview and not newly_overridden:
        raise Conflict("already-approved", "You have approved this. It needs someone else too.")
    else:
        overrides = now.approvals[reviewer.pk].overrides
        pinned = {"preview": preview} if preview else {}
        note(request, "vote.cast", reviewer, comment=comment, overrides=overrides, **pinned)


def _request_info(request: Request, reviewer: User, comment: str) -> None:
    if not comment.strip():
        raise Refusal("invalid", "Put your question for the agent in the comment.")
    request.messages.create(reviewer=reviewer, text=comment)
    move(request, State.NEEDS_INFO, reviewer, question=comment)


def _withdraw(before: quorum.Quorum, reviewer: User, comment: str) -> None:
    request = before.request
    if not request.in_review:
        did = "revoked it" if request.standing else "withdrew the approval"
        reason = f"{reviewer.username} {did}. {comment}".strip()
        move(request, State.CANCELLED, reviewer, reason)
    elif reviewer.pk in before.approvals:
        note(request, "vote.withdrawn", reviewer, comment=comment)
    else:
        raise Conflict("not-approved", "You have no approval here to withdraw.")
