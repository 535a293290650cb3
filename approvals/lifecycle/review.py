"""A reviewer's three decisions."""

from django.contrib.auth.models import User

from approvals.errors import Conflict, Forbidden, Refusal
from approvals.lifecycle.approval import approve
from approvals.lifecycle.moves import locked, move
from approvals.lifecycle.proving import still_fits
from approvals.models import Choice, Request, State
from approvals.models.requests import IN_REVIEW
from approvals.people.roles import is_admin, may_decide

MAX_TEXT = 10_000  # characters, in a comment, an answer or an intent


def decide(
    request_id: str,
    reviewer: User,
    choice: str,
    *,
    digest: str,
    comment: str = "",
    override_budget: bool = False,
) -> None:
    """`digest` names what the reviewer was shown, so a decision cannot land on anything else."""
    if not may_decide(reviewer):
        raise Forbidden("forbidden", "Only reviewers and admins can decide.")
    with locked(request_id, *IN_REVIEW) as request:
        if digest != request.digest:
            raise Conflict("stale", "That decision was about something else. Reload the request.")
        request.decisions.create(reviewer=reviewer, choice=choice, digest=digest, comment=comment)
        match Choice(choice):
            case Choice.APPROVE:
                _approve(request, reviewer, comment, override_budget)
            case Choice.REJECT:
                move(request, State.REJECTED, reviewer, comment)
            case Choice.REQUEST_INFO:
                _request_info(request, reviewer, comment)


def _approve(request: Request, reviewer: User, comment: str, override: bool) -> None:
    if override and not is_admin(reviewer):
        raise Forbidden("forbidden", "Only an admin can override a budget.")
    if override and not comment.strip():
        raise Refusal("invalid", "Put your reason for overriding the budget in the comment.")
    if not still_fits(request):
        raise Conflict(
            "digest-changed",
            "The program or a layer that it uses has changed since the proof. "
            "Reject it, so that the agent can submit it again.",
        )
    approve(request, reviewer, comment, override=override)


def _request_info(request: Request, reviewer: User, comment: str) -> None:
    if not comment.strip():
        raise Refusal("invalid", "Put your question for the agent in the comment.")
    request.messages.create(reviewer=reviewer, text=comment)
    move(request, State.NEEDS_INFO, reviewer, question=comment)
