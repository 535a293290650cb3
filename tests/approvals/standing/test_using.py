"""The requests that a standing approval approves, and those that it does not."""

import json
from collections import Counter

import pytest

from approvals.base.audit import log
from approvals.base.signing import public_keys, signing_key
from approvals.governance.budgets import ledger
from approvals.governance.rules import evaluation, resolving
from approvals.lifecycle import brakes, proving, submission
from approvals.models import AuditEvent, Request, Run
from approvals.workers import tasks
from clauz3cli import receipt
from prover import supervised
from records import export, kept
from records.receipts import Receipt
from tests.harness.sources import REMIND, program

INPUTS = {"people": ["ann@example.com"], "task": "lock up"}


def run(request):
    tasks.run(request.id)
    return Request.objects.get(pk=request.id)


def test_each_run_has_its_own_receipt_charge_and_events(
    asked, decide, night, policy, budget, reviewer, admin, api, outbox
):
    policy(approvals=2)
    mails = budget(10, tools=["email.send_email"], sum="")
    grant = decide(decide(asked(), reviewer), admin)
    uses = [run(night(task)) for task in ("lock up", "water the plants")]
    assert len({each.receipt.id for each in uses}) == len(outbox()) == ledger.used(mails) == 2
    for use in uses:
        signed = Receipt.verify(use.receipt.jws, public_keys())
        assert (use.state, signed.digest) == ("succeeded", use.digest)
        assert signed.approved_by == {
            "kind": "standing",
            "name": grant.id,
            "digest": grant.digest,
            "approvers": ["rita", "adam"],
            "policies": {"two": 1},
        }
        said = " ".join(receipt._says(signed))
        assert f"the standing approval {grant.id}" in said and "given by rita and adam" in said
        approved = AuditEvent.objects.get(subject=use.id, kind="request.approved")
        assert json.loads(approved.content)["approved_by"] == signed.approved_by
        assert len(kept.verify(api.fetch(f"requests/{use.id}").text, public_keys())) == 2
    listed = api.fetch("requests", grant=grant.id).json()["results"]
    assert {each["id"] for each in listed} == {each.id for each in uses}
    export.verify(export.export(log.events(), signing_key()), public_keys())


@pytest.mark.parametrize(
    "people",
    [
        [],
        ["stranger@elsewhere.org"],
        ["é@example.com", "é@example.com"],
        [f"p{n}@example.com" for n in range(300)],
    ],
)
def test_any_inputs_are_approved(granted, proved, people):
    grant = granted()
    assert proved(REMIND, {"people": people, "task": "x" * 5000}).grant == grant


@pytest.fixture
def proofs(monkeypatch):
    """The inputs of each proof that is made."""
    made, prove = [], supervised.prove_and_ask
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *a: made.append(a[2]) or prove(*a))
    return made


def test_its_runs_need_no_proof_of_their_own(granted, night, rule, proofs, outbox):
    rule(("email.at_most", 9), name="few", action="deny")
    grant = granted()
    rule(("bank.max_spend", 5), name="other tools", action="deny", tools=["bank.withdraw"])
    uses = [run(night(task)) for task in ("lock up", "water the plants")]
    assert proofs == [None] and len(outbox()) == 2
    for use in uses:
        signed = Receipt.verify(use.receipt.jws, public_keys())
        assert (use.worst_case, use.proof["digest"]) == (grant.worst_case, use.digest)
        assert [each["name"] for each in signed.rules] == ["few"]


def test_a_deny_rule_that_its_proof_did_not_answer_needs_one(granted, night, rule, proofs):
    rule(("email.at_most", 9), action="deny")
    grant = granted()
    rule(("email.at_most", 1), action="deny")
    assert night().grant == grant and proofs == [None, INPUTS]


@pytest.mark.parametrize(
    ("inputs", "state"),
    [
        ({"n": 1}, "approved"),
        ({"n": 1, "mode": "b", "notes": {"k": [None, 2, 0.5]}}, "approved"),
        ({}, "unproved"),
        ({"n": True}, "unproved"),
        ({"n": 1.0}, "unproved"),
        ({"n": 1, "mode": "c"}, "unproved"),
        ({"n": 1, "mode": True}, "unproved"),
        ({"n": 1, "notes": {"k": ["2"]}}, "unproved"),
        ({"n": 1, "other": 1}, "unproved"),
    ],
)
def test_only_inputs_of_the_proved_types_go_without_one(granted, proved, proofs, inputs, state):
    takes = "n: int, mode: Literal['a', 'b', 1] = 'a', notes: dict[str, list[float | None]] = {}"
    source = "from typing import Literal\n" + program('balance("card")', parameters=takes)
    granted(source)
    assert proved(source, inputs).state == state
    assert proofs == ([None] if state == "approved" else [None, inputs])


def test_a_wrong_input_is_not_proved_and_uses_up_nothing(granted, proved, night):
    granted(runs_per_day=1)
    assert proved(REMIND, {"people": "ann", "task": ""}).state == "unproved"
    assert night().state == "approved"


def test_it_covers_only_that_source_from_that_agent(granted, asked, proved, rival):
    granted()
    assert proved(REMIND.replace("Reminder", "Reminder!"), INPUTS).state == "pending"
    assert asked().state == "pending"  # it cannot renew itself
    others = submission.submit(rival, program=REMIND, inputs=INPUTS, intent="")
    tasks.prove(others.id)
    assert Request.objects.get(pk=others.id).state == "pending"


def test_one_that_is_still_pending_approves_nothing(asked, night):
    asked()
    assert night().state == "pending"


def more_calls(proof):
    proof["worst_case"][0]["calls"] = 6


def new_stop(proof):
    proof["stops"] = [{"line": 9, "message": "", "after_change": True}]


def new_flow(proof):
    source = {"tool": "bank.balance", "fields": [], "rows": None, "made_from": True, "whole": True}
    proof["flows"] = [{"tool": "email.send_email", "argument": "msg", "sources": [source]}]


@pytest.mark.parametrize("widen", [more_calls, new_stop, new_flow])
def test_a_proof_beyond_what_was_read_waits(granted, night, misproving, rule, widen):
    granted()
    rule(("email.at_most", 9), action="deny")  # which calls for a proof of each run
    with misproving(widen):
        use = night()
    assert use.state == "pending" and "does not confirm all that its reviewers read" in use.reason


def test_past_the_limit_it_waits_for_a_person_until_the_next_day(
    granted, night, later, decide, acting_as, reviewer
):
    grant = granted(runs_per_day=1)
    later(hours=2)
    assert night().state == "approved"
    later(hours=21)
    extra = night()
    assert extra.state == "pending"
    page = acting_as(reviewer).get(extra.get_absolute_url()).text
    assert f"{grant.id} does not approve this: it allows 1 a day" in page
    assert decide(extra, reviewer).receipt.approved_by["kind"] == "person"
    later(hours=2, minutes=59)  # a minute earlier than the night before
    assert [night().state, night().state] == ["approved", "pending"]


def test_a_second_grant_serves_when_the_first_is_used_up(granted, night):
    grants = [granted(runs_per_day=1), granted(runs_per_day=1)]
    assert {night().grant, night().grant} == set(grants)
    assert night().state == "pending"


def test_of_twenty_at_once_exactly_five_run(granted, submitted, agent, race, outbox):
    grant = granted(runs_per_day=5)
    ids = [submitted(REMIND, INPUTS).id for _ in range(20)]
    examined = evaluation.examine(REMIND, INPUTS, agent.name, resolving.in_force())

    def decide(index):
        if index % 2 or not proving.approve_as_proved_before(ids[index], grant.id):
            proving.record_proof(Request.objects.get(pk=ids[index]), *examined, [grant.id])

    race(20, decide)
    for each in ids:
        tasks.run(each)
    states = Counter(Request.objects.filter(pk__in=ids).values_list("state", flat=True))
    assert states == {"succeeded": 5, "pending": 15}
    assert len(outbox()) == 5


def test_a_later_deny_rule_binds(granted, night, rule):
    granted()
    before = night()
    rule(("email.only", ["bo@example.com"]), action="deny")
    assert night().state == "rejected"
    assert 'the rule "mail" now denies it' in run(before).reason
    assert not Run.objects.exists()


def test_a_deny_rule_that_cannot_be_checked_leaves_it_to_a_person(granted, night, rule, named_list):
    granted()
    named_list("ann@example.com")
    rule(("email.only", {"$list": "phonebook"}), action="deny")
    assert [each["name"] for each in night().ruling["rested_on"]] == ["mail"]
    named_list("ann@example.com", enabled=False)
    use = night()
    assert use.state == "pending" and "could not be checked" in use.reason


def test_a_budget_binds(granted, proved, budget):
    spends = program('withdraw("checking", min(max(n, 0), 100))', parameters="n: int")
    grant = granted(spends, runs_per_day=9)
    budget(150)
    first, second, third = (proved(spends, {"n": n}) for n in (100, 60, 50))
    assert (first.grant, second.state, second.grant, third.grant) == (grant, "pending", None, grant)
    assert 'It could use 60 of the budget "spending"' in second.reason


def test_the_brakes_bind(granted, night, submitted, agent, admin):
    granted()
    use, unproved = night(), submitted(REMIND, INPUTS)
    brakes.pause(admin)
    assert run(use).state == "approved"
    brakes.resume(admin), brakes.suspend(agent, admin)
    assert "the agent is suspended" in run(use).reason
    tasks.prove(unproved.id)
    assert Request.objects.get(pk=unproved.id).state == "rejected"
    assert not Run.objects.exists()
