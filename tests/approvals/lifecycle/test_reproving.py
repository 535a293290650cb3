"""An open request that an older prover proved is proved again before it is approved or run."""

import json
from dataclasses import replace

import pytest

from approvals.base import dispatch
from approvals.base.errors import Conflict
from approvals.base.signing import public_keys
from approvals.governance.budgets import ledger
from approvals.governance.policies import quorum
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import brakes, review, running, submission
from approvals.models import AuditEvent, Request
from approvals.workers import sweeper, tasks
from prover import supervised
from prover.proof import VERSION
from records import kept, receipts
from tests.harness.sources import HELLO, OVERSPENDS, TWO_EMAILS


def understate(proof):
    proof["worst_case"][0]["calls"] = 1


def overstate(proof):
    proof["worst_case"][0]["calls"] = None


@pytest.fixture
def old(proved, misproving, reviewer, monkeypatch):
    """Makes a request as the first release did, whose prover may have been wrong."""
    signed = receipts.Receipt

    def make(source=HELLO, wrong=lambda proof: None, approve=False):
        with misproving(wrong), monkeypatch.context() as patch:
            patch.setattr(
                receipts,
                "Receipt",
                lambda **all: replace(signed(**all), worst_case=None, prover=None),
            )
            request = proved(source)
            if approve:
                review.decide(request.id, reviewer, "approve", digest=request.digest)
        del request.proof["prover"]
        Request.objects.filter(pk=request.id).update(proof=request.proof, prover=0)
        return Request.objects.get(pk=request.id)

    return make


@pytest.fixture
def falsely_proved(proved):
    """Gives OVERSPENDS the proof of a program that keeps its guarantee."""
    true = proved(OVERSPENDS.replace("300", "100")).proof
    return lambda proof: proof.update(true)


def after(task, request):
    task(request.id)
    return Request.objects.get(pk=request.id)


def events(request):
    found = AuditEvent.objects.filter(subject=request.id, kind="request.reproved")
    return [json.loads(each.content) for each in found]


def vote(request, person, **more):
    review.decide(request.id, person, "approve", digest=request.digest, **more)


def test_it_cannot_be_approved_until_it_is_proved_again(old, reviewer, acting_as, outbox):
    request, rita = old(TWO_EMAILS, overstate), acting_as(reviewer)
    shown, page = rita.fetch(f"requests/{request.id}").json(), rita.get(request.url).text
    assert (shown["state"], shown["proof_outdated"], shown["proof"]["prover"]) == (
        "pending",
        True,
        0,
    )
    assert "it is being proved again" in page and 'id="approve"' not in page
    decision = f"requests/{request.id}/decision", {"decision": "approve", "digest": request.digest}
    assert rita.send(*decision).json()["code"] == "proof-outdated"

    tasks.prove_again(request.id), tasks.prove_again(request.id)
    [event] = events(request)
    assert (event["older"], event["prover"], event["covered"]) == (0, VERSION, True)
    now = rita.send(*decision).json()
    assert (now["proof_outdated"], now["worst_case"][0]["calls"]) == (False, 2)
    assert now["version"] == shown["version"] + 2
    assert (after(tasks.run, request).state, len(outbox())) == ("succeeded", 2)


def test_the_sweeper_sends_for_each_one_in_review(old, proved, reviewer, later, monkeypatch):
    waiting, asked, _, sent = old(), old(), proved(), []
    review.decide(asked.id, reviewer, "request_info", digest=asked.digest, comment="Why?")
    monkeypatch.setattr(dispatch, "send", lambda *message: sent.append(message) or True)
    later(minutes=1), sweeper.sweep()
    assert sent == [(dispatch.PROVE_AGAIN, each.id) for each in (waiting, asked)]
    states = [after(tasks.prove_again, each).state for each in (waiting, asked)]
    later(minutes=5), sweeper.sweep()
    assert (states, len(sent)) == (["pending", "needs_info"], 2)


def test_approvals_so_far_stand_if_all_that_was_read_still_holds(old, policy, reviewer, admin):
    policy(approvals=2)
    request = after(tasks.prove_again, old(TWO_EMAILS, overstate, approve=True))
    vote(request, admin)
    assert Request.objects.get().receipt.approver == "rita and adam"


def test_and_otherwise_they_lapse(old, policy, reviewer, admin, acting_as):
    policy(approvals=2)
    request, rita = old(TWO_EMAILS, understate, approve=True), acting_as(reviewer)
    assert request.id not in rita.get("/").text
    request = after(tasks.prove_again, request)
    assert (request.state, quorum.of(request).votes) == ("pending", [])
    assert request.id in rita.get("/").text and "do not count" in rita.get(request.url).text

    # From a page or a client that has seen only the old proof.
    form = {"decision": "approve", "digest": request.digest}
    assert rita.post(request.url, form | {"prover": 0}).status_code == 409
    assert rita.send(f"requests/{request.id}/decision", form).json()["code"] == "stale"

    api = acting_as(admin).send(f"requests/{request.id}/decision", form | {"prover": VERSION})
    assert api.json()["state"] == "pending"
    rita.post(request.url, form | {"prover": VERSION})
    assert after(tasks.run, request).state == "succeeded"


@pytest.mark.parametrize("approve", [False, True])
def test_one_that_is_no_longer_accepted_ends_unproved(
    old, falsely_proved, approve, budget, reviewer, acting_as, api
):
    spending = budget(1000)
    request = old(OVERSPENDS, falsely_proved, approve)
    assert ledger.used(spending) == 200 * approve
    request = after(tasks.run if approve else tasks.prove_again, request)
    shown = api.fetch(f"requests/{request.id}").json()
    assert (shown["state"], shown["proof"]["verdict"]) == ("unproved", "refuted")
    assert (shown["guarantees"], shown["run"], ledger.used(spending)) == ([], None, 0)
    assert "a newer prover does not accept" in acting_as(reviewer).get(request.url).text
    assert not approve or kept.verify(json.dumps(shown), public_keys())


def test_an_approved_one_runs_if_the_new_proof_confirms_it(old, admin, api, outbox):
    request = old(TWO_EMAILS, overstate, approve=True)
    brakes.pause(admin), tasks.run(request.id), brakes.resume(admin)
    assert (after(tasks.run, request).state, len(outbox())) == ("succeeded", 2)
    assert len(events(request)) == 1
    assert len(kept.verify(api.fetch(f"requests/{request.id}").text, public_keys())) == 2


def test_and_fails_if_it_does_not(old, api, outbox):
    request = after(tasks.run, old(TWO_EMAILS, understate, approve=True))
    assert (request.state, outbox(), events(request)[0]["covered"]) == ("failed", [], False)
    assert "does not confirm all that was approved" in request.reason
    assert kept.verify(api.fetch(f"requests/{request.id}").text, public_keys())


def test_no_run_starts_on_an_old_proof(old):
    request = old(approve=True)
    assert running.start(request.receipt, "test", recheck(request)) is None


@pytest.mark.parametrize(
    ("action", "approve", "state"),
    [("approve", False, "failed"), ("deny", True, "failed"), ("deny", False, "rejected")],
)
def test_the_rules_are_asked_again_too(old, rule, monkeypatch, outbox, action, approve, state):
    rule(("email.at_most", 1), action=action)
    honest = supervised.prove_and_ask
    with monkeypatch.context() as patch:
        patch.setattr(supervised, "prove_and_ask", lambda *args: (honest(*args)[0], [True]))
        request = old(TWO_EMAILS, approve=approve)
    request = after(tasks.prove_again if request.in_review else tasks.run, request)
    assert (request.state, outbox()) == (state, []) and 'rule "mail"' in request.reason


def test_no_rule_approves_what_was_waiting_for_a_person(old, rule, reviewer):
    request = old()
    rule(("email.at_most", 1))
    assert after(tasks.prove_again, request).state == "pending"
    vote(request, reviewer)
    assert after(tasks.run, request).state == "succeeded"


@pytest.mark.parametrize("approve", [False, True])
def test_it_fails_if_its_layers_have_changed(old, monkeypatch, approve):
    request = old(approve=approve)
    monkeypatch.setenv("CLAUZ3_SMTP_FROM", "someone-else@example.com")
    request = after(tasks.run if approve else tasks.prove_again, request)
    assert request.state == "failed" and "differ from what was proved" in request.reason


def test_it_fails_if_the_proof_kills_its_worker_each_time(old, reviewer, monkeypatch, later):
    def die(*args):
        raise KeyboardInterrupt

    request = old()
    monkeypatch.setattr(supervised, "prove_and_ask", die)
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            tasks.prove_again(request.id)
        with pytest.raises(Conflict, match="older prover"):
            vote(request, reviewer)
        later(minutes=3)
    assert after(tasks.prove_again, request).state == "failed"


@pytest.mark.parametrize("state", ["cancelled", "needs_info"])
def test_a_move_during_the_proof_stands(old, misproving, agent, reviewer, state):
    def meanwhile(proof):
        if state == "cancelled":
            submission.cancel(request.id, agent)
        else:
            review.decide(request.id, reviewer, "request_info", digest=request.digest, comment="?")

    request = old()
    with misproving(meanwhile):
        request = after(tasks.prove_again, request)
    assert (request.state, request.proof_outdated) == (state, False)
