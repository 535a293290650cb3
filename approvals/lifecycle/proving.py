"""Records a request's proof and ruling, and moves it to the state that they call for."""

from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.base.errors import OverBudget
from approvals.governance.budgets import ledger
from approvals.governance.policies import matching
from approvals.governance.rules.evaluation import Ruling
from approvals.lifecycle import searching, standing
from approvals.lifecycle.approval import approve
from approvals.lifecycle.moves import locked, move
from approvals.lifecycle.revalidation import agent_obstacle
from approvals.models import Request, State


def record_proof(request_id: str, proof: dict[str, Any], ruling: Ruling | None) -> None:
    """`ruling` is None unless the verdict is `proved` or `bounded`."""
    with locked(request_id, State.PROVING) as request:
        adopt(request, proof, accepted=ruling is not None)
        if ruling is None:
            move(request, State.UNPROVED, None, verdict=proof["verdict"])
            return
        if barred := agent_obstacle(request):
            move(request, State.REJECTED, None, f"Refused: {barred.why}.", code=barred.code)
            return
        request.ruling = vars(ruling)
        if ruling.rule and ruling.action == "deny":
            deny(request, ruling.rule)
            return
        grant, why_not_granted = standing.choose(request)
        if request.standing or grant:  # only people give a grant, and it comes before any rule
            ruling = ruling.without_approve_rules()
            request.ruling = vars(ruling)
        by_rule = ruling.rule if ruling.action == "approve" else None
        if by_rule or ((grant or not request.needs_approval) and not ruling.doubts):
            doubt = _approve_automatically(request, by_rule["reason"] if by_rule else "", grant)
            if doubt is None:
                return
            request.ruling = vars(ruling.withheld(doubt))
        if grant:
            why_not_granted = standing.held_back(grant, request.ruling["doubts"])
        request.expires_at = timezone.now() + settings.REVIEW_LIFETIME
        move(request, State.PENDING, None, why_not_granted, verdict=proof["verdict"])


def adopt(request: Request, proof: dict[str, Any], accepted: bool) -> None:
    """Give a request its proof, without saving it."""
    request.proof = {**proof, "digest": request.digest}
    request.proved, request.prover = accepted, proof["prover"]
    if accepted:
        request.tool_names = f" {' '.join(proof['tools'])} "
        searching.index(request)


def deny(request: Request, rule: dict[str, Any]) -> None:
    move(request, State.REJECTED, None, _denial(rule), rule=_named(rule))


def _approve_automatically(request: Request, reason: str, grant: Request | None) -> str | None:
    """Approve by a grant, a rule or a route. Returns None, or why a person must decide."""
    if not grant and (strict := [e for e in matching.governing(request) if e.needs_people]):
        return f'The policy "{strict[0].name}" does not let a rule approve it.'
    if broken := ledger.broken(request.agent):
        return (
            f'The budget "{broken[0].name}" names a tool that is gone, so it could not be checked.'
        )
    try:
        approve(request, None, reason, grant=grant)
    except OverBudget as error:
        return str(error)
    return None


def _named(rule: dict[str, Any]) -> dict[str, Any]:
    return {"name": rule["name"], "version": rule["version"]}


def _denial(rule: dict[str, Any]) -> str:
    unproved = [f"Not proved: {each['text']}" for each in rule["clauses"] if not each["proved"]]
    why = unproved or [f"It allows no use of {', '.join(rule['tools'])}."]
    return " ".join(filter(None, [f'The rule "{rule["name"]}" denies it.', *why, rule["reason"]]))
