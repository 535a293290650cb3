"""What today's rules say of a request in review, when they have changed since its ruling.

It is found when someone opens the request, and kept under `later` in the ruling. It can keep the
request from being approved, but decides nothing: the rules are checked again before a run.
"""

from typing import Any

from django.core.cache import cache

from approvals.base import dispatch
from approvals.governance.rules import evaluation, resolving
from approvals.governance.rules.evaluation import Ruling
from approvals.lifecycle.moves import locked
from approvals.models import Request
from approvals.models.requests import IN_REVIEW

_ASK_AGAIN_SECONDS = 30


def is_due(request: Request) -> bool:
    return request.in_review and not request.proof_outdated and current(request) is None


def current(request: Request) -> dict[str, Any] | None:
    """Its ruling by the rules as they are now, if that is known."""
    rulebook, first = _rulebook(request), request.ruling or {}
    known = first, first.get("later", {})
    return next((each for each in known if each.get("rulebook") == rulebook), None)


def ask_for(request: Request) -> None:
    if cache.add(f"second-look:{request.id}:{_rulebook(request)}", True, _ASK_AGAIN_SECONDS):
        dispatch.send_on_commit(dispatch.PROVE_AGAIN, request.id)


def take(request: Request) -> None:
    """On a proof worker."""
    agent = request.agent.name
    rules = resolving.in_force_for(agent)
    _, found = evaluation.examine(request.program, request.inputs_to_prove, agent, rules)
    unchecked = f"{evaluation.OF_A_RULE}s have changed, and it could not be checked against them."
    found = found or Ruling(doubts=[unchecked], rulebook=resolving.fingerprint(rules))
    if request.standing and found.action != "deny":
        found = found.without_approve_rules()
    with locked(request.id, *IN_REVIEW) as held:
        held.ruling["later"] = vars(found)
        held.save(update_fields=["ruling"])


def _rulebook(request: Request) -> str:
    return resolving.fingerprint(resolving.in_force_for(request.agent.name))
