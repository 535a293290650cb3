"""Each brake is pulled from another connection, while a real sandbox is in its first call."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections

from approvals.base import dispatch
from approvals.base.errors import Conflict, Forbidden
from approvals.base.signing import public_keys
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import attempts, brakes, review, running
from approvals.models import Agent, AuditEvent, Request, Run
from approvals.services.agents import tokens
from approvals.workers import tasks
from clauz3._layers.tools import Tool
from records.receipts import Outcome
from tests.harness.sources import TWO_EMAILS


@pytest.fixture
def run_during(commits, monkeypatch):
    def run(request, action):
        perform = Tool.perform

        def elsewhere():
            try:
                action()
            finally:
                connections.close_all()

        def performing(tool, arguments):
            with ThreadPoolExecutor(1) as pool:
                pool.submit(elsewhere).result(30)
            return perform(tool, arguments)

        monkeypatch.setattr(Tool, "perform", performing)
        tasks.run(request.id)
        return Request.objects.get(pk=request.id)

    return run


def allow(agent, *tools):
    agent.tools = list(tools)
    tokens.save_agent(agent, by=None)


BRAKES = {
    "adam stopped the run.": lambda request, admin: brakes.stop(request.id, admin),
    "The agent was suspended.": lambda request, admin: brakes.suspend(request.agent, admin),
    "An admin paused all runs.": lambda request, admin: brakes.pause(admin),
    "may no longer use email.send_email.": lambda request, _: allow(request.agent, "bank.balance"),
}


@pytest.mark.parametrize("why", BRAKES)
def test_a_brake_takes_effect_before_the_next_call(run_during, approved, admin, outbox, why):
    request = approved(TWO_EMAILS)
    request = run_during(request, lambda: BRAKES[why](request, admin))
    assert (request.state, request.run.code, len(outbox())) == ("interrupted", "stopped", 1)
    assert request.reason.splitlines()[0].endswith(why)
    assert [call.status for call in request.run.calls.all()] == ["done"]
    assert Outcome.verify(request.run.outcome, public_keys()).state == "interrupted"

    brakes.resume(admin)
    brakes.reinstate(request.agent, admin)
    tasks.run(request.id)
    assert len(outbox()) == 1  # it is never picked up again


def test_brakes_on_something_else_leave_a_run_alone(run_during, approved, admin, agent, rival):
    other = approved()
    running.start(other.receipt, "another worker", recheck(other))

    def elsewhere():
        brakes.stop(other.id, admin)
        brakes.suspend(rival, admin)
        allow(agent, "email.send_email")

    assert run_during(approved(TWO_EMAILS), elsewhere).state == "succeeded"


def test_who_may_stop_a_run_and_when(approved, reviewer, auditor, owner):
    request = approved()
    with pytest.raises(Conflict):
        brakes.stop(request.id, reviewer)
    running.start(request.receipt, "test", recheck(request))
    with pytest.raises(Forbidden):
        brakes.stop(request.id, auditor)
    brakes.stop(request.id, owner)
    brakes.stop(request.id, reviewer)
    assert AuditEvent.objects.get(kind="run.stopped").actor == "person:otto"


def test_an_approval_waits_out_a_pause_and_goes_on_at_resume(
    approved, admin, outbox, monkeypatch, django_capture_on_commit_callbacks
):
    brakes.pause(admin)
    request = approved()
    for _ in range(attempts.MAX_ATTEMPTS + 2):
        tasks.run(request.id)
    request.refresh_from_db()
    assert (request.state, request.attempts, Run.objects.count()) == ("approved", 0, 0)

    sent = []
    monkeypatch.setattr(dispatch, "send", lambda *message: sent.append(message))
    with django_capture_on_commit_callbacks(execute=True):
        brakes.resume(admin)
    assert sent == [(dispatch.RUN, request.id)]
    tasks.run(request.id)
    assert (Request.objects.get().state, len(outbox())) == ("succeeded", 1)


def test_an_approval_can_expire_during_a_pause(approved, admin, later, outbox):
    request = approved()
    brakes.pause(admin)
    later(hours=2)
    brakes.resume(admin)
    tasks.run(request.id)
    assert (Request.objects.get().state, outbox()) == ("expired", [])


def test_a_program_that_needs_another_tool_is_refused(proved, agent):
    allow(agent, "bank.balance")
    request = proved()
    assert request.state == "rejected" and "may not use email.send_email" in request.reason


@pytest.mark.parametrize(
    ("change", "why"),
    [(allow, "may not use email.send_email"), (lambda a: brakes.suspend(a, None), "is suspended")],
)
def test_what_was_already_proved_is_neither_approved_nor_run(
    proved, approved, reviewer, outbox, change, why
):
    waiting, ready = proved(), approved()
    change(Agent.objects.get())
    with pytest.raises(Conflict, match=why):
        review.decide(waiting.id, reviewer, "approve", digest=waiting.digest)
    tasks.run(ready.id)
    ready.refresh_from_db()
    assert (ready.state, Run.objects.count(), outbox()) == ("failed", 0, [])
    assert why in ready.reason
