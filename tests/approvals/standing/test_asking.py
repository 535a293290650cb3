"""Asking for a standing approval, and deciding on it."""

import pytest
from django.db import IntegrityError, transaction

from approvals.base.errors import Conflict
from approvals.base.layers import catalogue
from approvals.lifecycle import approval, submission
from approvals.models import Charge, Receipt, Request
from approvals.workers import sweeper, tasks
from clauz3._programs import digest
from tests.harness.sources import HELLO, REMIND, program

TERMS = {"days": 30, "runs_per_day": 2}
NO_END = "`standing.days`: A standing approval must end. Give a whole number from 1 to 366."
NO_LIMIT = "`standing.runs_per_day`: A standing approval must limit its runs."


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"runs_per_day": 1}, NO_END),
        *((TERMS | {"days": n}, NO_END) for n in (None, 0, -1, 367, 10**30, 1.5, "7", True, [])),
        ({"days": 1}, NO_LIMIT),
        *((TERMS | {"runs_per_day": n}, NO_LIMIT) for n in (None, 0, 10_001, 0.5, "many")),
        ({}, NO_END),
        (TERMS | {"forever": True}, "`standing.forever`: Unknown field"),
        (True, "`standing`: Invalid data"),
    ],
)
def test_bad_terms_are_refused_with_the_cause(api, terms, cause):
    response = api.send("requests", {"program": REMIND, "standing": terms})
    assert (response.status_code, response.json()["code"]) == (400, "invalid")
    assert cause in response.json()["detail"]
    assert not Request.objects.exists()


def test_example_inputs_are_refused(api):
    body = {"program": REMIND, "standing": TERMS, "inputs": {"people": [], "task": ""}}
    assert "is for all inputs" in api.send("requests", body).json()["detail"]


def test_an_idempotency_key_covers_the_terms(api):
    def send(**more):
        return api.send("requests", {"program": HELLO, **more}, headers={"Idempotency-Key": "k"})

    assert send(standing=TERMS).json()["id"] == send(standing=TERMS).json()["id"]
    assert send().status_code == send(standing=TERMS | {"days": 31}).status_code == 422


def test_it_is_proved_for_all_inputs_and_not_for_the_defaults(asked, proved):
    spends = program(
        'withdraw("checking", max(amount, 0))',
        guarantees=["bank.max_spend(100)"],
        parameters="amount: int = 10",
    )
    assert proved(spends).state == "pending"
    refused = asked(spends)
    assert (refused.state, refused.proof["verdict"]) == ("unproved", "refuted")
    assert refused.proof["counterexample"]["inputs"]["amount"] > 100


def test_defaults_narrow_neither_the_worst_case_nor_the_calls_nor_the_flows(asked, proved):
    source = program(
        'if tell and "@" in to:',
        '    send_email(to, str(balance("card")))',
        parameters='to: str = "ann@example.com", tell: bool = False',
    )
    once, grant = proved(source), asked(source)
    assert (once.steps, once.flows, {each["calls"] for each in once.worst_case}) == ([], [], {0})
    [mail] = [each for each in grant.worst_case if each["tool"] == "email.send_email"]
    [address] = [each for each in mail["arguments"] if each["name"] == "addr"]
    assert mail["calls"] == 1 and "values" not in address
    assert "$gap" in str(grant.steps[-1]["arguments"]["addr"])
    assert ("email.send_email", "msg") in {(e["tool"], e["argument"]) for e in grant.flows}


def test_once_approved_it_stands_and_nothing_runs(granted, api, budget, outbox):
    budget(0, tools=["email.send_email"], sum="")
    grant = granted(HELLO)
    tasks.run(grant.id), sweeper.sweep()
    shown = api.fetch(f"requests/{grant.id}").json()
    assert (shown["state"], shown["standing"]) == ("standing", TERMS)
    assert shown["settled"]  # so a client that does not know this state stops waiting
    assert (shown["receipt"], shown["run"], outbox()) == (None, None, [])
    assert (grant.expires_at - grant.granted_at).days == 30
    assert not Charge.objects.exists()


def test_it_has_no_digest_that_a_run_could_have_and_can_get_no_receipt(asked, rule):
    grant = asked(HELLO)
    assert grant.digest not in (digest(HELLO, each, catalogue()) for each in ({}, TERMS))
    assert grant.digest != asked(HELLO, days=31).digest
    grant.ruling |= {"action": "approve", "rule": {"name": "any", "version": 1}}
    with pytest.raises(IntegrityError, match="a_grant_never_runs"), transaction.atomic():
        approval.approve(grant, None, "")
    assert not Receipt.objects.exists()


def test_it_goes_through_questions_and_the_quorum(asked, decide, policy, reviewer, admin, agent):
    policy(approvals=2)
    grant = decide(asked(), reviewer, "request_info", comment="Why?")
    submission.answer(grant.id, agent, "Nightly.")
    assert decide(grant, reviewer).state == "pending"
    assert decide(grant, admin).state == "standing"


def test_an_approve_rule_cannot_grant_one(asked, night, rule):
    rule(("email.at_most", 5))
    assert night().state == "approved"
    grant = asked()
    assert (grant.state, grant.ruling["action"]) == ("pending", "review")


def test_a_deny_rule_refuses_one_that_some_input_would_break(asked, night, rule):
    rule(("email.at_most", 1), action="deny")
    assert night().state == "pending"
    grant = asked()
    assert grant.state == "rejected" and 'The rule "mail" denies it' in grant.reason


def test_a_policy_that_needs_a_preview_cannot_be_met(asked, policy, acting_as, reviewer):
    policy("look first", needs_preview=True)
    grant, desk = asked(), acting_as(reviewer)
    body = {"decision": "approve", "digest": grant.digest}
    refusal = desk.send(f"requests/{grant.id}/decision", body).json()
    assert refusal["code"] == "preview-required"
    assert '"look first" needs a preview of each run' in refusal["detail"]
    assert desk.send(f"requests/{grant.id}/preview").json()["code"] == "wrong-state"
    page = desk.get(grant.get_absolute_url()).text
    assert "needs a preview of each run" in page
    assert 'id="approve"' not in page and "#preview" not in page and 'id="preview"' not in page


def test_what_stands_cannot_be_revised(granted, asked):
    with pytest.raises(Conflict, match="was approved"):
        asked(days=300, parent=granted().id)


def test_the_schema_describes_it(api):
    schemas = api.fetch("schema").json()["components"]["schemas"]
    [terms] = [each for name, each in schemas.items() if name.startswith("Standing")]
    assert terms["required"] == ["days", "runs_per_day"]
    assert terms["properties"]["days"] == {"type": "integer", "minimum": 1, "maximum": 366}
    assert {"standing", "grant"} <= schemas["Request"]["properties"].keys()
