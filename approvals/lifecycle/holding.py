"""An approved gateway action is held until its caller is connected to receive the answer."""

from django.db import transaction

from approvals.base import dispatch
from approvals.lifecycle.moves import lock, note
from approvals.models import Agent, State


@transaction.atomic
def release(request_id: str, agent: Agent, traceparent: str) -> bool:
    """Let its run start. If several callers race, this returns True to only one."""
    request = lock(request_id)
    if request.state != State.APPROVED or not request.held or request.overdue:
        return False
    request.held, request.traceparent = False, traceparent
    request.save(update_fields=["held", "traceparent"])
    note(request, "action.released", agent)
    dispatch.wake_for(request)
    return True


@transaction.atomic
def hold_again(request_id: str) -> None:
    """The caller has left. If the run has not started, it must wait for their next try."""
    request = lock(request_id)
    if request.state == State.APPROVED:
        request.held = True
        request.save(update_fields=["held"])
        note(request, "action.held", None)
