"""A gateway action becomes a program of one call. It is proved and approved like any other, and
then held until its caller is connected to receive the answer.
"""

import time
from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

from approvals.base import multipart
from approvals.base.layers import catalogue
from approvals.base.route_layers import as_bytes, package_of
from approvals.base.sql import rows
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

    def repeats(self, request: Request) -> bool:
        """Whether the request is for this action, on the route as it is now.

        A client picks a new multipart boundary for each try, so that alone may differ. What is
        forwarded is always the request's own body, which is the one that the reviewer saw.
        """
        alike = request.program == self.program and _parts(request.inputs) == _parts(self.inputs)
        inputs = request.inputs if alike else self.inputs
        return request.digest == digest(self.program, inputs, catalogue())


def _parts(inputs: dict[str, Any]) -> object:
    headers = inputs.get("headers", {})
    form = multipart.split(headers.get("content-type", ""), as_bytes(inputs.get("body", "")))
    return (headers | {"content-type": form.content_type}, form.pieces) if form else inputs


@transaction.atomic
def submit(agent: Agent, action: Action, intent: str, needs_approval: bool) -> Request:
    """Submit the action or, if the same one is already waiting, return that request."""
    if needs_approval:
        rows.one(Agent, locking=True, pk=agent.pk)  # so that the second of two tries sees the first
        waiting = agent.requests.filter(state__in=MAY_YET_RUN, held=True, program=action.program)
        for request in waiting.iterator(chunk_size=20):
            if not request.overdue and action.repeats(request):
                return request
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
