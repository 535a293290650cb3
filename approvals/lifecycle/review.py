"""A reviewer's three decisions."""

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from approvals.errors import Conflict, Forbidden, Refusal
from approvals.lifecycle.moves import locked, move
from approvals.lifecycle.proving import still_fits
from approvals.models import Choice, Receipt, Request, State
from approvals.models.requests import IN_REVIEW
from approvals.people.roles import may_decide
from approvals.signing import signing_key
from records import receipts

MAX_TEXT = 10_000  # characters, in a comment, an answer or an intent


def decide(request_id: str, reviewer: User, choice: str, *, digest: str, comment: str = "") -> None:
    """`digest` names what the reviewer was shown, so a decision cannot land on anything else."""
    if not may_decide(reviewer):
        raise Forbidden("forbidden", "Only reviewers and admins can decide.")
    with locked(request_id, *IN_REVIEW) as request:
        if digest != request.digest:
            raise Conflict("stale", "That decision was about something else. Reload the request.")
        request.decisions.create(reviewer=reviewer, choice=choice, digest=digest, comment=comment)
        _DECISIONS[choice](request, reviewer, comment)


def _approve(request: Request, reviewer: User, comment: str) -> None:
    if not still_fits(request):
        raise Conflict(
            "digest-changed",
            "The program or a layer that it uses has changed since the proof. "
            "Reject it, so that the agent can submit it again.",
        )
    receipt = _issue_receipt(request, {"kind": "person", "name": reviewer.username})
    request.expires_at = receipt.expires_at
    move(request, State.APPROVED, reviewer, comment, receipt=receipt.id)


def _reject(request: Request, reviewer: User, comment: str) -> None:
    move(request, State.REJECTED, reviewer, comment)


def _request_info(request: Request, reviewer: User, comment: str) -> None:
    if not comment.strip():
        raise Refusal("invalid", "Put your question for the agent in the comment.")
    request.messages.create(reviewer=reviewer, text=comment)
    move(request, State.NEEDS_INFO, reviewer, question=comment)


_DECISIONS = {
    Choice.APPROVE.value: _approve,
    Choice.REJECT.value: _reject,
    Choice.REQUEST_INFO.value: _request_info,
}


def _issue_receipt(request: Request, approved_by: dict[str, str]) -> Receipt:
    now = timezone.now().replace(microsecond=0)  # a JWS counts whole seconds
    receipt = Receipt(
        request=request,
        approved_by=approved_by,
        issued_at=now,
        expires_at=now + settings.RECEIPT_LIFETIME,
    )
    receipt.jws = receipts.Receipt(
        jti=receipt.id,
        sub=request.id,
        digest=request.digest,
        guarantees=request.guarantees,
        tools=request.tools,
        approved_by=approved_by,
        iat=int(receipt.issued_at.timestamp()),
        exp=int(receipt.expires_at.timestamp()),
    ).sign(signing_key())
    receipt.save(force_insert=True)
    return receipt
