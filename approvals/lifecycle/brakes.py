"""Stopping a run, suspending an agent, and pausing all runs.

The journal writes a call only if the run is not stopped, and governance is still as it was when
`halt_of` was asked. So no call starts after a brake has committed.
"""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from approvals.base import dispatch, governed
from approvals.base.audit import log
from approvals.base.errors import Conflict, Forbidden
from approvals.base.sql import locks
from approvals.governance.policies import quorum
from approvals.lifecycle import voiding
from approvals.lifecycle.moves import locked, note
from approvals.models import Agent, Pause, Request, Run, State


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
        voiding.after_changing(agent)


@transaction.atomic
def reinstate(agent: Agent, by: log.Actor) -> None:
    if Agent.objects.filter(pk=agent.pk, owner__is_active=False).exists():
        raise Conflict("no-owner", f"The owner of {agent} is deactivated. Give it another first.")
    if Agent.objects.filter(pk=agent.pk).exclude(suspended_at=None).update(suspended_at=None):
        log.record("agent.reinstated", by, agent.subject)


@transaction.atomic
def pause(by: User) -> None:
    """Runs in progress stop. Approved requests wait, until their approval expires."""
    locks.change_governance()
    if not Pause.objects.exists():
        Pause.objects.create(by=by)
        log.record("runs.paused", by, "service")


@transaction.atomic
def resume(by: User) -> None:
    locks.change_governance()
    if Pause.objects.all().delete()[0]:
        log.record("runs.resumed", by, "service")
        for request in Request.objects.filter(state=State.APPROVED).only("state", "held"):
            dispatch.wake_for(request)


def halt_of(request: Request) -> str | None:
    """Why governance lets it make no more calls, or None if it may go on."""
    agent = governed.agent(request.agent_id)
    if agent.suspended_at:
        return "The agent was suspended."
    tools = [] if request.route else request.tools  # a route uses scopes instead
    if barred := sorted(each for each in tools if not agent.may_use(each)):
        return f"The agent may no longer use {', '.join(barred)}."
    return "An admin paused all runs." if governed.paused() else None


def halt_of_preview(request_id: str) -> str | None:
    """Why a preview must not start or read any more, or None if it may."""
    request = Request.objects.only("state", "route", "tool_names", "agent").get(pk=request_id)
    if not request.in_review:
        return "The request is no longer waiting for a decision."
    with governed.as_of_now():
        return halt_of(request)
