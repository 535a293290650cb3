"""Decides the gateway's reply to an action, checking the context that the caller states."""

from dataclasses import dataclass

from django.db.models import Q

from approvals.lifecycle import holding
from approvals.lifecycle.revalidation import digest_matches
from approvals.models import Agent, Request, Reversibility, Route, State
from approvals.models.requests import IN_REVIEW, MAY_YET_RUN
from approvals.services.gateway import actions
from approvals.services.gateway.actions import Action
from approvals.services.gateway.profile import PREFIX, Context, Reply

PROOF_SECONDS, START_SECONDS, RUN_SECONDS = 10, 10, 30  # the longest that a caller waits for each
_risk_rank = Reversibility.values.index
_NEVER_RAN = {
    State.REJECTED: "POLICY_DENIED",
    State.EXPIRED: "APPROVAL_EXPIRED",
    State.CANCELLED: "APPROVAL_WITHDRAWN",
    State.SUPERSEDED: "APPROVAL_WITHDRAWN",
}


@dataclass(frozen=True)
class Attempt:
    agent: Agent
    route: Route
    context: Context
    action: Action
    traceparent: str


def decide(attempt: Attempt) -> Reply:
    """Decide the reply and, if the action is allowed, forward it."""
    agent, context = attempt.agent, attempt.context
    if refusal := _check_context(attempt):
        return refusal
    if context.human_approval:
        request = agent.requests.filter(pk=context.human_approval).exclude(route="").first()
        return _check_approval_id(attempt, request) or _try_forward(attempt, context.human_approval)

    irreversible = context.reversibility == Reversibility.IRREVERSIBLE
    brief = context.shortened()  # the intent goes in the audit log, and the inputs have the whole
    intent = f"Intent {brief.intent_id}, caused by {brief.causal_parent}."
    made = actions.submit(agent, attempt.action, intent, needs_approval=irreversible)
    if not irreversible:
        return _try_forward(attempt, made.id)
    request = actions.after(made.id, [State.PROVING], PROOF_SECONDS)
    if request.state not in MAY_YET_RUN:
        return _not_forwarded(request)
    return Reply("BLOCK", "IRREVERSIBLE_ACTION_REQUIRES_APPROVAL", _retry(request), request)


def _check_context(attempt: Attempt) -> Reply | None:
    agent, route, context = attempt.agent, attempt.route, attempt.context
    if context.scope != route.scope:
        return Reply("BLOCK", "INVALID_SCOPE", "That is not this route's scope.")
    if route.scope not in agent.scopes:
        return Reply("BLOCK", "INVALID_SCOPE", "This agent does not have that scope.")
    if _risk_rank(str(context.reversibility)) < _risk_rank(route.reversibility):
        return Reply("BLOCK", "REVERSIBILITY_MISMATCH", f"This route is {route.reversibility}.")
    parent = str(context.causal_parent)
    ours = parent.lower().startswith(("clr_", "rcp_"))
    if ours and not agent.requests.filter(Q(pk=parent) | Q(receipt=parent)).exists():
        return Reply("BLOCK", "CAUSAL_CHAIN_BROKEN", "This agent has no such request or receipt.")
    return None


def _check_approval_id(attempt: Attempt, request: Request | None) -> Reply | None:
    if request is None:
        return Reply("BLOCK", "UNKNOWN_APPROVAL", "This agent has no action with that id.")
    if attempt.action.repeats(request):
        return None
    if (
        request.route == attempt.route.name
        and not request.erased_at
        and not digest_matches(request)
    ):
        if hasattr(request, "run"):  # To ask again would be to do it twice.
            return _not_forwarded(request)
        return Reply("BLOCK", "ROUTE_CHANGED", "The route has changed. Ask again.", request)
    message = "That id is for another method, path, query, headers or body."
    return Reply("BLOCK", "APPROVAL_MISMATCH", message, request)


def _try_forward(attempt: Attempt, request_id: str) -> Reply:
    request = actions.after(request_id, [State.PROVING], PROOF_SECONDS)
    if request.state != State.APPROVED:
        return _not_forwarded(request)
    if not holding.release(request_id, attempt.agent, attempt.traceparent):
        return _not_forwarded(actions.after(request_id, [], 0))
    if actions.after(request_id, [State.APPROVED], START_SECONDS).state == State.APPROVED:
        holding.hold_again(request_id)
    request = actions.after(request_id, [State.RUNNING], RUN_SECONDS)
    if not hasattr(request, "run"):
        return _not_forwarded(request)
    if request.state == State.SUCCEEDED:
        message = "Forwarded once."
    else:
        message = request.reason or f"It is still running, and is not retried. See {request.url}"
    return Reply("AUDIT" if attempt.route.audit else "ACCEPT", None, message, request)


def _not_forwarded(request: Request) -> Reply:
    if hasattr(request, "run") or (request.state == State.APPROVED and not request.held):
        return Reply("BLOCK", "REPLAY_DETECTED", "That approval has been used.", request)
    if request.state == State.APPROVED:
        message = "It is approved, but runs are paused or no worker is free. " + _retry(request)
        return Reply("HOLD", "AWAITING_WORKER", message, request)
    if request.state in (State.PROVING, *IN_REVIEW):
        return Reply("HOLD", "AWAITING_APPROVAL", _retry(request), request)
    reason = _NEVER_RAN.get(State(request.state), "APPROVAL_VOID")
    return Reply("BLOCK", reason, request.reason or f"It is {request.state}.", request)


def _retry(request: Request) -> str:
    retry = f"Send the same request again with {PREFIX}human-approval: {request.id}"
    if request.state == State.NEEDS_INFO and (question := request.messages.last()):
        return f"A reviewer asks: {question.text}\nAnswer with `clauz3 reply`. {retry}"
    return retry
