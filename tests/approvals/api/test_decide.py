from collections import Counter

import pytest

from approvals.base.signing import public_keys
from approvals.models import Decision, Receipt, Run
from approvals.workers import tasks
from records import receipts


@pytest.fixture
def decide(acting_as, reviewer):
    desk = acting_as(reviewer)

    def send(request, decision, **fields):
        ruling = {"decision": decision, "digest": request.digest, **fields}
        return desk.send(f"requests/{request.id}/decision", ruling)

    return send


def test_approval_signs_a_receipt_for_what_was_proved(proved, decide):
    request = proved()
    body = decide(request, "approve").json()
    receipt = receipts.Receipt.verify(body["receipt"]["jws"], public_keys())
    assert body["state"] == "approved"
    assert (receipt.sub, receipt.digest) == (request.id, request.digest)
    assert (receipt.guarantees, receipt.tools) == (request.guarantees, ["email.send_email"])
    assert receipt.approved_by == {
        "kind": "person",
        "name": "rita",
        "people": ["rita"],
        "policies": {},
    }
    assert receipt.exp - receipt.iat == 3600


def test_the_agent_learns_why_it_was_rejected(proved, decide, api):
    request = proved()
    decide(request, "reject", comment="Not today")
    body = api.fetch(f"requests/{request.id}").json()
    assert (body["state"], body["reason"], body["receipt"]) == ("rejected", "Not today", None)


def test_an_answer_returns_the_request_to_review(proved, decide, api):
    request = proved()
    assert decide(request, "request_info").status_code == 400
    assert decide(request, "request_info", comment="Why?").json()["state"] == "needs_info"
    assert decide(request, "request_info", comment="Well?").status_code == 409
    assert api.send(f"requests/{request.id}/messages", {"text": " "}).status_code == 400
    body = api.send(f"requests/{request.id}/messages", {"text": "Asked to."}).json()
    assert body["state"] == "pending"
    assert [(each["kind"], each["author"], each["text"]) for each in body["messages"]] == [
        ("question", "rita", "Why?"),
        ("answer", "mailer", "Asked to."),
    ]
    assert api.send(f"requests/{request.id}/messages", {"text": "And..."}).status_code == 409
    assert Decision.objects.count() == 1


def test_a_stale_digest_cannot_approve(proved, decide):
    response = decide(proved(), "approve", digest="sha256:" + "0" * 64)
    assert (response.status_code, response.json()["code"]) == (409, "stale")
    assert not Decision.objects.exists()


def test_a_layer_changed_since_the_proof_cannot_be_approved(proved, decide, monkeypatch):
    request = proved()
    monkeypatch.setenv("CLAUZ3_SMTP_FROM", "someone-else@example.com")
    assert decide(request, "approve").json()["code"] == "digest-changed"
    assert decide(request, "reject").json()["state"] == "rejected"


def test_a_settled_request_never_changes(ran, decide, api):
    request = ran()
    before = api.fetch(f"requests/{request.id}").json()
    refusals = [
        *(decide(request, each, comment="x") for each in ("approve", "reject", "request_info")),
        api.send(f"requests/{request.id}/cancel"),
        api.send(f"requests/{request.id}/messages", {"text": "x"}),
    ]
    assert {(each.status_code, each.json()["code"]) for each in refusals} == {(409, "settled")}
    assert api.fetch(f"requests/{request.id}").json() == before


@pytest.mark.parametrize("stage", ["submitted", "proved", "approved"])
def test_a_request_can_be_withdrawn_until_it_runs(request, api, outbox, stage):
    made = request.getfixturevalue(stage)()
    assert api.send(f"requests/{made.id}/cancel").json()["state"] == "cancelled"
    tasks.prove(made.id)
    tasks.run(made.id)
    assert api.fetch(f"requests/{made.id}").json()["state"] == "cancelled"
    assert outbox() == []


def test_a_session_cannot_decide_without_its_csrf_token(proved, acting_as, reviewer):
    request = proved()
    response = acting_as(reviewer, enforce_csrf_checks=True).send(
        f"requests/{request.id}/decision", {"decision": "approve", "digest": request.digest}
    )
    assert (response.status_code, Receipt.objects.count()) == (403, 0)


@pytest.mark.parametrize("choices", [["approve"], ["approve", "reject"]])
def test_of_twenty_racing_decisions_one_wins(race, proved, acting_as, reviewer, outbox, choices):
    request = proved()
    desks = [acting_as(reviewer) for _ in range(20)]

    def decide(i):
        ruling = {"decision": choices[i % len(choices)], "digest": request.digest}
        status = desks[i].send(f"requests/{request.id}/decision", ruling).status_code
        tasks.run(request.id)
        return status

    assert Counter(race(20, decide)) == {200: 1, 409: 19}
    runs = int(Decision.objects.get().choice == "approve")
    assert Receipt.objects.count() == Run.objects.count() == len(outbox()) == runs
