"""The receipt signs the worst case, and the gate enforces it even when the prover is wrong."""

import json

import pytest

from approvals.base.signing import public_keys
from approvals.lifecycle import review
from approvals.models import Request
from approvals.workers import tasks
from prover.proof import VERSION
from records import kept
from records.receipts import Receipt, sealed
from records.signing import BadDocument
from tests.harness.sources import TWO_EMAILS, program

WITHDRAWS = program('withdraw("checking", 1)', 'withdraw("card", 200)')


def argument(name, **limits):
    return {"arguments": [{"name": name, **limits, "sentence": []}]}


@pytest.mark.parametrize(
    ("understated", "calls_made"),
    [
        ({"calls": 1}, 1),
        ({"totals": {"amount": 200}}, 1),
        (argument("amount", values=[1]), 1),
        (argument("amount", max=199), 1),
        (argument("amount", min=2), 0),
        (argument("account", prefix="ch"), 1),
        (argument("account", suffix="ing"), 1),
        (argument("account", column="Payee.name"), 0),
    ],
)
def test_a_run_stops_before_it_passes_an_understated_worst_case(
    ran, misproving, understated, calls_made
):
    with misproving(lambda proof: proof["worst_case"][0].update(understated)):
        request = ran(WITHDRAWS)
    assert (request.state, request.run.code) == ("failed", "worst-case-passed")
    assert request.run.calls.count() == calls_made
    assert request.reason.startswith("Stopped before bank.withdraw, which would go beyond")
    balances = ran(program('print(balance("checking"), balance("card"))')).run.output
    assert balances == f"{2500 - calls_made} 750\n"


@pytest.mark.parametrize("approver", ["person", "quorum", "rule"])
def test_each_kind_of_approval_signs_it(
    approver, proved, misproving, rule, policy, reviewer, admin, outbox
):
    people = {"person": [reviewer], "quorum": [reviewer, admin], "rule": []}[approver]
    policy(approvals=len(people)) if people else rule(("email.at_most", 2))
    with misproving(lambda proof: proof["worst_case"][0].update(calls=1)):
        request = proved(TWO_EMAILS)
    for each in people:
        review.decide(request.id, each, "approve", digest=request.digest)
    tasks.run(request.id)
    request = Request.objects.get()
    signed = Receipt.verify(request.receipt.jws, public_keys())
    assert (signed.worst_case, signed.prover) == (sealed(request.worst_case), VERSION)
    assert (request.run.code, len(outbox())) == ("worst-case-passed", 1)


def test_nothing_runs_if_the_stored_worst_case_is_not_the_signed_one(approved, outbox):
    request = approved()
    request.proof["worst_case"][0]["arguments"][0]["values"].append("eve@example.com")
    request.save()
    tasks.run(request.id)
    assert (Request.objects.get().run.code, outbox()) == ("bad-receipt", [])


def test_a_receipt_holds_no_argument_and_stays_small(ran):
    source = program('send_email("ann@example.com", text)', parameters="text: str")
    request = ran(source, {"text": "PRIVATE " * 10_000})
    assert request.state == "succeeded" and "PRIVATE" in str(request.worst_case)
    assert "PRIVATE" not in str(Receipt.verify(request.receipt.jws, public_keys()))
    assert len(request.receipt.jws) < 2000


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda saved: saved["worst_case"][0].update(calls=1), "worst_case"),
        (lambda saved: saved["worst_case"][0]["totals"].update(amount=1), "worst_case"),
        (lambda saved: saved["worst_case"][0]["arguments"][1].update(values=[1]), "worst_case"),
        (lambda saved: saved["worst_case"][0]["arguments"][1].update(sentence=[]), "worst_case"),
        (lambda saved: saved["worst_case"][0].update(arguments=[]), "worst_case"),
        (lambda saved: saved["proof"].update(prover=99), "proof.prover"),
    ],
)
def test_a_saved_request_verifies_only_with_what_was_signed(approved, api, change, named):
    saved = api.fetch(f"requests/{approved(WITHDRAWS).id}").json()
    assert kept.verify(json.dumps(saved), public_keys())
    change(saved)
    with pytest.raises(BadDocument, match=f"`{named}` is not what was signed"):
        kept.verify(json.dumps(saved), public_keys())
