"""Approving exactly a preview: the run, the quorum, and what voids it."""

import json
from datetime import UTC, datetime

import pytest

from approvals.base.errors import Conflict
from approvals.base.layers import catalogue
from approvals.base.signing import public_keys
from approvals.governance.policies import quorum
from approvals.lifecycle import brakes, running, submission
from approvals.models import Charge, Preview, Request
from approvals.workers import runs, tasks
from records import kept
from records.receipts import Receipt
from runner import gate
from tests.harness.sources import HELLO


def test_the_run_makes_those_changes(pending, preview_of, acting_as, reviewer, run, outbox, api):
    request = pending()
    preview = preview_of(request)
    ruling = {"decision": "approve", "digest": request.digest, "preview": preview.id}
    approved = acting_as(reviewer).send(f"requests/{request.id}/decision", ruling).json()
    signed = Receipt.verify(approved["receipt"]["jws"], public_keys())
    assert signed.preview == preview.pin.sealed() and preview.salt not in str(signed)

    done = run(request)
    assert (done.state, len(outbox()), done.run.calls.count()) == ("succeeded", 3, 7)
    assert len(kept.verify(api.fetch(f"requests/{request.id}").text, public_keys())) == 2


@pytest.mark.parametrize(
    ("change", "number"),
    [
        (lambda debts: (debts / "cy").write_text("SECRET-31"), 3),
        (lambda debts: (debts / "di").write_text("SECRET-40"), 4),
        (lambda debts: (debts / "cy").unlink(), 3),
        (lambda debts: (debts / "bo").write_bytes(b"SECRET\xff"), 2),  # the read fails
    ],
)
def test_if_the_data_has_changed_nothing_is_done_and_the_agent_learns_only_where(
    pending, preview_of, pin, run, debts, outbox, api, budget, change, number
):
    budget(5, tools=["email.send_email"], sum="")
    request = pending()
    pin(request, preview := preview_of(request))
    change(debts)
    done = run(request)
    assert (done.state, done.run.code, outbox()) == ("failed", "preview-changed", [])
    assert Preview.objects.get(pk=preview.pk).difference["number"] == number
    assert sum(each.amount for each in Charge.objects.all()) == 0

    told = api.fetch(f"requests/{request.id}").json()
    assert f"first differs at change {number}." in told["reason"]
    assert (told["run"]["calls"], told["run"]["output"], told["run"]["line"]) == ([], "", None)
    assert "SECRET" not in json.dumps(told) + str(kept.verify(json.dumps(told), public_keys()))


def test_a_crash_after_the_last_change_is_found_before_the_first(
    pending, preview_of, pin, run, debts, outbox
):
    (debts / "bo").write_text("20")
    request = pending('send_email("a@example.com", "hi")', 'print(int(read_file("debts/bo")))')
    pin(request, preview_of(request))
    (debts / "bo").write_text("SECRET")
    done = run(request)
    assert (done.run.code, outbox()) == ("preview-changed", [])
    assert "SECRET" not in done.reason and "SECRET" in Preview.objects.get().difference["cause"]


@pytest.mark.parametrize(
    ("change", "sent"),
    [
        (lambda debts: (debts / "bo").write_text("more"), 1),
        (lambda debts: (debts / "di").write_text("more"), 3),
        (lambda debts: (debts / "cy").unlink(), 2),
    ],
)
def test_the_gate_holds_the_run_if_the_data_changes_after_the_rehearsal(
    pending, preview_of, pin, run, debts, outbox, monkeypatch, change, sent
):
    request = pending()
    pin(request, preview_of(request))
    monkeypatch.setattr(running, "record_rehearsal", lambda *_: change(debts))
    done = run(request)
    assert (done.state, done.run.code, len(outbox())) == ("failed", "not-pinned", sent)


def test_past_an_incomplete_preview_the_run_goes_on(pending, preview_of, pin, run, debts):
    request = pending('write_file("a", "1")', 'write_file("b", read_file("a") + "2")')
    preview = preview_of(request)
    assert (preview.complete, preview.count) == (False, 1)
    assert run(pin(request, preview)).state == "succeeded"
    assert (debts.parent / "b").read_text() == "12"


def test_the_run_has_the_previews_clock(pending, preview_of, pin, run, debts, later):
    later(minutes=3)
    request = pending(
        "began = time.monotonic()",
        "time.sleep(0.3)",
        "times = [datetime.now(UTC), datetime.now(), datetime.utcnow(), datetime.today()]",
        'rest = [date.today(), time.strftime("%H:%M:%S"), time.gmtime()[5], time.localtime()[5]]',
        'text = f"{[str(each) for each in times + rest]} {time.time()} {time.monotonic() - began}"',
        'write_file("now", text)',
    )
    preview = preview_of(request)
    assert run(pin(request, preview)).state == "succeeded"
    then = datetime.fromtimestamp(preview.clock + 0.25, UTC)
    shown = [then, *[then.replace(tzinfo=None)] * 3, then.date(), f"{then:%T}", *[then.second] * 2]
    expected = f"{[str(each) for each in shown]} {then.timestamp()} 0.25"
    assert (debts.parent / "now").read_text() == expected


def test_a_pinned_receipt_serves_for_nothing_else(pending, preview_of, pin, run, outbox):
    request = pending()
    preview = preview_of(request)
    jws = pin(request, preview).receipt.jws
    assert (
        gate.run(request.program, {}, catalogue(), jws, public_keys(), None).code == "bad-receipt"
    )
    Preview.objects.update(calls=preview.calls[:2])
    assert (run(request).run.code, outbox()) == ("bad-receipt", [])


def test_a_brake_stops_a_rehearsal(pending, preview_of, pin, run, admin, outbox, monkeypatch):
    request = pending()
    pin(request, preview_of(request))
    monkeypatch.setattr(runs.RehearsalJournal, "record_result", lambda *_: brakes.pause(admin))
    done = run(request)
    assert (done.state, done.run.code, outbox()) == ("interrupted", "stopped", [])


def test_a_policy_can_require_it(pending, proved, preview_of, pin, policy, rule):
    policy(needs_preview=True)
    request = pending()
    with pytest.raises(Conflict, match="needs you to preview"):
        pin(request, None)
    assert pin(request, preview_of(request)).state == "approved"
    rule(("email.at_most", 1))
    assert proved(HELLO).state == "pending"


def test_a_quorum_must_name_the_same_one(pending, preview_of, pin, policy, reviewer, admin):
    policy(approvals=2)
    request = pending()
    first, second = preview_of(request), preview_of(request)
    pin(request, first)
    with pytest.raises(Conflict, match="You have approved"):
        pin(request, first)
    assert pin(request, None, by=admin).state == "pending"
    assert pin(request, second, by=admin).state == "pending"
    assert quorum.awaited(request) == [reviewer]
    receipt = pin(request, second).receipt
    assert (receipt.preview_id, sorted(receipt.approved_by["people"])) == (
        second.id,
        ["adam", "rita"],
    )


def test_a_revision_cannot_use_its_parents(pending, preview_of, pin, agent):
    old = pending()
    preview = preview_of(old)
    new = submission.submit(agent, program=old.program, inputs={}, intent="", parent=old.id)
    tasks.prove(new.id)
    with pytest.raises(Conflict, match="no such preview"):
        pin(new, preview)


def as_if_proved_by_an_older_prover():
    Request.objects.update(prover=0), Preview.objects.update(prover=0)


def test_a_new_proof_voids_a_pinned_vote(pending, preview_of, pin, policy, admin):
    policy(approvals=2)
    request = pending()
    pin(request, preview := preview_of(request))
    as_if_proved_by_an_older_prover()
    tasks.prove_again(request.id)
    assert quorum.of(Request.objects.get()).votes == []
    with pytest.raises(Conflict, match="proved again"):
        pin(request, preview, by=admin)


def test_a_new_proof_voids_a_pinned_approval(pending, preview_of, pin, run, outbox):
    request = pending()
    pin(request, preview_of(request))
    as_if_proved_by_an_older_prover()
    done = run(request)
    assert (done.state, outbox()) == ("failed", []) and "voids" in done.reason
