"""Records a request's proof and ruling, and moves it to the state that they call for."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import timezone

from approvals.base import governed
from approvals.base.errors import OverBudget
from approvals.governance.budgets import ledger
from approvals.governance.policies import matching
from approvals.governance.rules import resolving
from approvals.governance.rules.evaluation import Ruling, carried_over
from approvals.lifecycle import searching, standing
from approvals.lifecycle.approval import approve
from approvals.lifecycle.moves import change, lock, locked, move
from approvals.lifecycle.revalidation import agent_obstacle, digest_matches
from approvals.models import Request, State
from prover.parameters import takes
from prover.proof import VERSION


def record_proof(
    leased: Request, proof: dict[str, Any], ruling: Ruling | None, grants: Sequence[str] = ()
) -> None:
    """`ruling` is None unless the verdict is `proved` or `bounded`.

    `grants` are the ids that `standing.grants_for` gave.
    """

    def record(request: Request) -> None:
        locked_grants = [lock(each) for each in grants]
        with governed.held():
            request.agent = governed.agent(request.agent_id)
            adopt(request, proof, accepted=ruling is not None)
            if ruling is None:
                move(request, State.UNPROVED, None, verdict=proof["verdict"])
            else:
                _decide(request, ruling, locked_grants)

    change(leased, State.PROVING, record)


def approve_as_proved_before(request_id: str, grant_id: str) -> bool:
    """Approve it on its grant's proof, which is for all inputs. Returns whether that was enough.

    If not, nothing has changed, and a proof for its own inputs may yet approve it.
    """
    with locked(request_id, State.PROVING) as request:
        grant = lock(grant_id)
        with governed.held():
            request.agent = governed.agent(request.agent_id)
            if grant.state != State.STANDING or not takes(grant.proof, request.inputs):
                return False
            adopt(request, grant.proof | {"elapsed_ms": 0, "solver_checks": 0}, accepted=True)
            earlier, rules = Ruling(rested_on=grant.ruling["rested_on"]), resolving.in_force()
            ruling = carried_over(earlier, request.agent.name, request.tools, rules)
            if not ruling or grant.proof["prover"] < VERSION:
                return False
            request.ruling = vars(ruling)
            if not digest_matches(request) or agent_obstacle(request):
                return False
            covered, _ = standing.choose(request, [grant])
            return covered is not None and _approve_automatically(request, "", grant) is None


def _decide(request: Request, ruling: Ruling, grants: Sequence[Request]) -> None:
    if barred := agent_obstacle(request):
        move(request, State.REJECTED, None, f"Refused: {barred.why}.", code=barred.code)
        return
    request.ruling = vars(ruling)
    if ruling.rule and ruling.action == "deny":
        deny(request, ruling.rule)
        return
    grant, why_not_granted = standing.choose(request, grants)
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
    move(request, State.PENDING, None, why_not_granted, verdict=request.proof["verdict"])


def adopt(request: Request, proof: dict[str, Any], accepted: bool) -> None:
    """Give a request its proof, without saving it."""
    request.proof = {**proof, "digest": request.digest}
    request.proved, request.prover = accepted, proof["prover"]
    if accepted:
        request.tool_names = f" {' '.join(proof['tools'])} "
        searching.index(request)


def deny(request: Request, rule: dict[str, Any]) -> None:
    move(request, State.REJECTED, None, _denial(rule), rule=_named(rule))


def why_a_person(request: Request, by_grant: bool = False) -> str | None:
    """What keeps it from being approved without one, apart from a budget that is too small."""
    if not by_grant and (strict := [e for e in matching.governing(request) if e.needs_people]):
        return f'The policy "{strict[0].name}" does not let a rule approve it.'
    if broken := ledger.broken(request.agent):
        return (
            f'The budget "{broken[0].name}" names a tool that is gone, so it could not be checked.'
        )
    return None


def _approve_automatically(request: Request, reason: str, grant: Request | None) -> str | None:
    """Approve by a grant, a rule or a route. Returns None, or why a person must decide."""
    if why := why_a_person(request, by_grant=grant is not None):
        return why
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
