"""Stopping a run, suspending an agent, and pausing all runs.

Each commits under the audit chain's lock. The journal takes that lock and checks `halt_of` before
every tool call, so no call starts after a stop has committed.
"""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists
from django.utils import timezone

from approvals.base import dispatch
from approvals.base.audit import log
from approvals.base.errors import Conflict, Forbidden
from approvals.governance.policies import quorum
from approvals.lifecycle.moves import locked, note
from approvals.models import Agent, Pause, Request, Run, State

_BRAKES = Run.objects.annotate(paused=Exists(Pause.objects.all())).values_list(
    "stopped_by__username", "request__agent__suspended_at", "request__agent__tools", "paused"
)


def may_stop(request: Request, person: User) -> bool:
    return person.pk == request.agent.owner_id or quorum.of(request).may_answer(person)


def stop(request_id: str, by: User) -> None:
    with locked(request_id, State.RUNNING) as request:
        if not may_stop(request, by):
            raise Forbidden("forbidden", "Only its reviewers, its owner and admins can stop a run.")
        if Run.objects.filter(request=request, stopped_by=None).update(stopped_by=by):
            note(request, "run.stopped", by)


@transaction.atomic
def suspend(agent: Agent, by: log.Actor) -> None:
    """Its tokens stop working, its runs stop, and none of its requests is approved or started."""
    if Agent.objects.filter(pk=agent.pk, suspended_at=None).update(suspended_at=timezone.now()):
        log.record("agent.suspended", by, agent.subject)


@transaction.atomic
def reinstate(agent: Agent, by: log.Actor) -> None:
    if Agent.objects.filter(pk=agent.pk, owner__is_active=False).exists():
        raise Conflict("no-owner", f"The owner of {agent} is deactivated. Give it another first.")
    if Agent.objects.filter(pk=agent.pk).exclude(suspended_at=None).update(suspended_at=None):
        log.record("agent.reinstated", by, agent.subject)


@transaction.atomic
def pause(by: User) -> None:
    """Runs in progress stop. Approved requests wait, until their approval expires."""
    log.lock()
    if not Pause.objects.exists():
        Pause.objects.create(by=by)
        log.record("runs.paused", by, "service")


@transaction.atomic
def resume(by: User) -> None:
    log.lock()
    if Pause.objects.all().delete()[0]:
        log.record("runs.resumed", by, "service")
        for request in Request.objects.filter(state=State.APPROVED).only("state", "held"):
            dispatch.wake_for(request)


def halt_of(run: Run) -> str | None:
    """The reason why this run must make no more calls, or None if it may go on."""
    stopper, suspended, allowed, paused = _BRAKES.get(pk=run.pk)
    if stopper:
        return f"{stopper} stopped the run."
    return _halt(run.request, suspended, allowed, paused)


def halt_of_preview(request_id: str) -> str | None:
    """The reason why a preview must not start or read any more, or None if it may."""
    requests = Request.objects.select_related("agent").only("state", "route", "tool_names", "agent")
    request = requests.get(pk=request_id)
    if not request.in_review:
        return "The request is no longer waiting for a decision."
    agent = request.agent
    return _halt(request, agent.suspended_at, agent.tools, Pause.objects.exists())


def _halt(
    request: Request, suspended: datetime | None, allowed: list[str] | None, paused: bool
) -> str | None:
    if suspended:
        return "The agent was suspended."
    restricted = allowed is not None and not request.route  # a route uses scopes instead
    if restricted and (barred := set(request.tools).difference(allowed or ())):
        return f"The agent may no longer use {', '.join(sorted(barred))}."
    return "An admin paused all runs." if paused else None
