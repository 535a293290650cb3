"""A gateway action becomes a program of one call. It is proved and approved like any other, and
then held until its caller is connected to receive the answer.
"""

import time
from collections.abc import Collection
from dataclasses import asdict, dataclass

from approvals.base.layers import catalogue
from approvals.base.route_layers import package_of
from approvals.lifecycle import submission
from approvals.lifecycle.moves import expire_if_overdue
from approvals.models import Agent, Request
from approvals.models.requests import MAY_YET_RUN
from clauz3._programs import digest

_PROGRAM = """import clauz3
from {package} import forward, one_request


@clauz3.guarantee(one_request({method!a}, {target!a}))
def main(headers: dict[str, str], body: str) -> None:
    forward({method!a}, {target!a}, headers, body)
"""


@dataclass(frozen=True)
class Action:
    route: str
    method: str
    target: str  # the path beneath the route, and the query
    headers: dict[str, str]
    body: str

    @property
    def program(self) -> str:
        return _PROGRAM.format(package=package_of(self.route), **asdict(self))

    @property
    def inputs(self) -> dict[str, object]:
        return {"headers": dict(sorted(self.headers.items())), "body": self.body}

    @property
    def digest(self) -> str:
        return digest(self.program, self.inputs, catalogue())


def submit(agent: Agent, action: Action, intent: str, needs_approval: bool) -> Request:
    """Submit the action or, if an identical one is already waiting, return that request."""
    waiting = agent.requests.filter(state__in=MAY_YET_RUN)
    if (
        needs_approval
        and (same := waiting.filter(held=True, digest=action.digest).first())
        and not same.overdue
    ):
        return same
    return submission.submit(
        agent,
        program=action.program,
        inputs=action.inputs,
        intent=intent,
        route=action.route,
        needs_approval=needs_approval,
    )


def after(request_id: str, states: Collection[str], seconds: float) -> Request:
    """Wait until the request leaves these states or the time is up, and return it."""
    deadline, pause = time.monotonic() + seconds, 0.01
    while (
        Request.objects.filter(pk=request_id, state__in=states).exists()
        and time.monotonic() < deadline
    ):
        time.sleep(pause := min(pause * 1.3, 0.25))
    if (request := Request.objects.get(pk=request_id)).overdue:
        expire_if_overdue(request_id)
        request.refresh_from_db()
    return request
