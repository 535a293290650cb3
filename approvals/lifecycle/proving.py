"""What a proof, and the rules, do to a request."""

from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.errors import OverBudget
from approvals.layers import catalogue
from approvals.lifecycle.approval import approve
from approvals.lifecycle.moves import locked, move
from approvals.models import Request, State
from approvals.rules.judging import Ruling
from clauz3.program import digest


def still_fits(request: Request) -> bool:
    """Whether the digest still describes this program, its inputs, and our layers as they are."""
    return digest(request.program, request.inputs, catalogue()) == request.digest


def record_proof(request_id: str, proof: dict[str, Any], ruling: Ruling | None) -> None:
    """There is a ruling if the program is proved."""
    with locked(request_id, State.PROVING) as request:
        request.proof = {**proof, "digest": request.digest}
        if ruling is None:
            move(request, State.UNPROVED, None, verdict=proof["verdict"])
            return
        request.proved, request.ruling = True, vars(ruling)
        if ruling.rule and ruling.action == "deny":
            move(request, State.REJECTED, None, _denial(ruling.rule), rule=_named(ruling.rule))
            return
        if ruling.rule and ruling.action == "approve":
            try:
                approve(request, None, ruling.rule["reason"])
                return
            except OverBudget as error:
                request.ruling = vars(ruling.withheld(str(error)))
        request.expires_at = timezone.now() + settings.REVIEW_LIFETIME
        move(request, State.PENDING, None, verdict=proof["verdict"])


def _named(rule: dict[str, Any]) -> dict[str, Any]:
    return {"name": rule["name"], "version": rule["version"]}


def _denial(rule: dict[str, Any]) -> str:
    unproved = [f"Not proved: {each['text']}" for each in rule["clauses"] if not each["proved"]]
    why = unproved or [f"It allows no use of {', '.join(rule['tools'])}."]
    return " ".join(filter(None, [f'The rule "{rule["name"]}" denies it.', *why, rule["reason"]]))
