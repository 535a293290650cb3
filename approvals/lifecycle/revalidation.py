"""Checks whether anything has changed since a request's proof that must keep it from running."""

from typing import NamedTuple

from approvals.base import governed, layers
from approvals.base.layers import catalogue
from approvals.base.route_layers import PREFIX, tool_of
from approvals.governance.policies import matching
from approvals.lifecycle import resuming, second_look
from approvals.models import Agent, Request, Route
from clauz3._programs import digest, imports_of, standing_digest


class Obstacle(NamedTuple):
    code: str
    why: str
    advice: str = "Reject it, so that the agent can submit it again."  # for a reviewer


DIGEST_CHANGED = Obstacle(
    "digest-changed",
    "the program, its inputs, or the source or settings of a layer differ from what was proved",
)
ROUTE_CHANGED = DIGEST_CHANGED._replace(why="its route has changed")


def digest_of(request: Request) -> str:
    names_a_route = any(each.startswith(f"tools.{PREFIX}") for each in imports_of(request.program))
    known = catalogue() if names_a_route else layers.loaded()  # which needs no query
    if request.standing:
        return standing_digest(request.program, request.standing, known)
    return digest(request.program, request.inputs, known)


def digest_matches(request: Request) -> bool:
    """Whether the digest still describes this program, its inputs, and our layers as they are."""
    if request.route:
        layers.refresh()
    return digest_of(request) == request.digest


def obstacle(request: Request) -> Obstacle | None:
    if not digest_matches(request):
        return ROUTE_CHANGED if request.route else DIGEST_CHANGED
    if request.proof_outdated:
        why = "an older prover proved it, and it is being proved again"
        return Obstacle("proof-outdated", why, "Read it again when that is done.")
    if request.standing and (strict := [e for e in matching.governing(request) if e.needs_preview]):
        why = f'the policy "{strict[0].name}" needs a preview of each run'
        return Obstacle("preview-required", why, "Reject it, so that the agent asks for each run.")
    if request.in_review and (now := second_look.current(request)) and now["action"] == "deny":
        why = f'the rule "{now["rule"]["name"]}" now denies it'
        return Obstacle("denied", why, "Reject it, or have an admin change the rule.")
    return agent_obstacle(request)


def agent_obstacle(request: Request) -> Obstacle | None:
    agent = request.agent = governed.agent(request.agent_id)  # reload: it may have changed
    if agent.suspended_at:
        return Obstacle("suspended", "the agent is suspended")
    if barred := barred_tools(agent, request.tools, request.route):
        return Obstacle("tool-not-allowed", f"this agent may not use {', '.join(barred)}")
    if leak := resuming.leak(request):
        return Obstacle("answer-kept-back", leak)
    return None


def barred_tools(agent: Agent, tools: list[str], route: str = "") -> list[str]:
    """The tools that the agent may not use. A route's tool needs a gateway action and its scope."""
    if not route:
        return [
            each for each in tools if each not in layers.loaded().tools or not agent.may_use(each)
        ]
    found = Route.objects.filter(name=route).first()
    usable = found and found.status == "on" and found.scope in agent.scopes
    return [each for each in tools if not usable or each != tool_of(route)]
