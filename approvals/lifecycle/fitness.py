"""What may have changed since a request was proved, such that it must not run."""

from typing import NamedTuple

from approvals.layers import catalogue
from approvals.models import Agent, Request
from clauz3.program import digest


class Misfit(NamedTuple):
    code: str
    why: str


def still_fits(request: Request) -> bool:
    """Whether the digest still describes this program, its inputs, and our layers as they are."""
    return digest(request.program, request.inputs, catalogue()) == request.digest


def misfit(request: Request) -> Misfit | None:
    if not still_fits(request):
        changed = "the program, its inputs, or the source or settings of a layer"
        return Misfit("digest-changed", f"{changed} differ from what was proved")
    return agent_misfit(request)


def agent_misfit(request: Request) -> Misfit | None:
    agent = request.agent = Agent.objects.get(pk=request.agent_id)  # as it is now
    if agent.suspended_at:
        return Misfit("suspended", "the agent is suspended")
    if barred := [each for each in request.tools if not agent.may_use(each)]:
        return Misfit("tool-not-allowed", f"this agent may not use {', '.join(barred)}")
    return None
