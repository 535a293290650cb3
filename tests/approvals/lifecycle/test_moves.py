import pytest

from approvals.base.errors import Conflict
from approvals.lifecycle import review, submission
from approvals.lifecycle.moves import MOVES, move
from approvals.models import AuditEvent, Receipt, Request, State
from approvals.workers import tasks
from approvals.workers.sweeper import sweep

SETTLED = {
    "unproved",
    "rejected",
    "succeeded",
    "failed",
    "interrupted",
    "cancelled",
    "superseded",
    "expired",
}


def test_no_move_leaves_a_settled_state(submitted):
    request = submitted()
    assert set(State) - set(MOVES) == SETTLED
    for request.state in SETTLED:
        for target in State:
            with pytest.raises(Conflict):
                move(request, target, None)


def test_only_a_rule_or_a_review_leads_to_approval_and_only_approval_to_a_run():
    def origins(target):
        return {origin for origin, targets in MOVES.items() if target in targets}

    assert origins(State.APPROVED) == {"proving", "pending", "needs_info"}
    assert origins(State.RUNNING) == {"approved"}


def assert_expired_by_the_system(request):
    assert Request.objects.get(pk=request.id).state == "expired"
    assert AuditEvent.objects.get(subject=request.id, kind="request.expired").actor == "system"


def test_the_sweeper_expires_what_nobody_decided(proved, later):
    request = proved()
    later(days=2)
    sweep()
    assert Request.objects.get().state == "pending"
    later(days=1)
    sweep()
    assert_expired_by_the_system(request)


def test_a_late_approval_finds_it_expired_without_the_sweeper(proved, reviewer, later):
    request = proved()
    later(days=3)
    with pytest.raises(Conflict, match="expired"):
        review.decide(request.id, reviewer, "approve", digest=request.digest)
    assert_expired_by_the_system(request)
    assert not Receipt.objects.exists()


def test_a_late_answer_finds_it_expired(proved, reviewer, agent, later):
    request = proved()
    review.decide(request.id, reviewer, "request_info", digest=request.digest, comment="Why?")
    later(days=3)
    with pytest.raises(Conflict, match="expired"):
        submission.answer(request.id, agent, "Because.")


def test_a_reader_finds_it_expired(proved, api, later):
    request = proved()
    later(days=3)
    assert api.fetch(f"requests/{request.id}").json()["state"] == "expired"


def test_a_list_does_not_call_it_pending(proved, api, later):
    request = proved()
    later(days=4)
    assert api.fetch("requests", state="pending").json()["results"] == []
    assert_expired_by_the_system(request)


def test_an_approval_left_unused_expires_and_does_not_run(approved, later, outbox):
    request = approved()
    later(hours=1)
    tasks.run(request.id)
    assert_expired_by_the_system(request)
    assert outbox() == []


def test_a_settled_request_does_not_expire(ran, later):
    ran()
    later(days=30)
    sweep()
    assert Request.objects.get().state == "succeeded"
