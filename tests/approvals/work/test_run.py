import dataclasses
import sqlite3

import pytest

from approvals.base.layers import catalogue
from approvals.base.signing import public_keys
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import running
from approvals.models import AuditEvent, Receipt, Request, Run
from approvals.workers import tasks
from approvals.workers.journal import DatabaseJournal
from approvals.workers.sweeper import sweep
from clauz3._layers.tools import Tool
from prover import supervised
from records import journal
from records.receipts import Outcome
from runner import gate
from tests.harness.sources import HELLO, OVERSPENDS, TWO_EMAILS, program


class Killed(BaseException):
    """Stands for kill -9: nothing of ours handles it."""


@pytest.fixture
def after_each_effect(monkeypatch):
    def arrange(action):
        perform = Tool.perform

        def performing(tool, arguments):
            answer = perform(tool, arguments)
            action()
            return answer

        monkeypatch.setattr(Tool, "perform", performing)

    return arrange


def test_the_outcome_binds_receipt_journal_and_audit_log(ran, outbox):
    request = ran()
    run = request.run
    outcome = Outcome.verify(run.outcome, public_keys())
    assert (request.state, outcome.state, outcome.receipt) == (
        "succeeded",
        "succeeded",
        run.receipt_id,
    )
    assert outcome.isolation == run.isolation != ""
    assert outcome.journal == journal.digest(call.as_record() for call in run.calls.all())
    last = AuditEvent.objects.get(seq=outcome.audit_seq, hash=outcome.audit_hash)
    assert last.kind == "request.succeeded"
    [mail] = outbox()
    assert "To: jie@example.com" in mail and "Hello from clauz3" in mail


def test_the_gate_stops_what_a_wrong_proof_let_through(ran, monkeypatch, tmp_path):
    within_budget = OVERSPENDS.replace("300", "100")
    wrong = supervised.prove(within_budget, catalogue(), {})
    assert (wrong["verdict"], supervised.prove(OVERSPENDS, catalogue(), {})["verdict"]) == (
        "proved",
        "refuted",
    )
    wrong["worst_case"][0].update(totals={}, arguments=[])  # leaves it to the guarantee
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *args: (wrong, []))

    request = ran(OVERSPENDS)
    assert (request.state, request.run.code, request.run.line) == ("failed", "guarantee-broken", 9)
    assert "Spends at most $500" in request.reason
    assert request.run.calls.count() == 1
    ledger = sqlite3.connect(tmp_path / "ledger.sqlite3")
    assert dict(ledger.execute("SELECT name, balance FROM accounts"))["checking"] == 2500 - 300
    ledger.close()


def test_a_failing_tool_ends_the_run_and_earlier_effects_stand(ran, outbox):
    mail = 'send_email("ann@example.com", "hi")'
    request = ran(program(mail, 'withdraw("nowhere", 1)', mail))
    assert (request.state, len(outbox())) == ("failed", 1)
    assert "no account 'nowhere'" in request.reason
    assert [call.status for call in request.run.calls.all()] == ["done", "failed"]


@pytest.mark.parametrize(
    "change", [{"program": HELLO.replace("Hello", "Goodbye")}, {"inputs": {"to": "eve"}}]
)
def test_nothing_runs_if_the_request_changed_after_approval(approved, outbox, change):
    request = approved()
    Request.objects.update(**change)
    tasks.run(request.id)
    assert (Request.objects.get().state, Run.objects.count(), outbox()) == ("failed", 0, [])


def test_nor_if_its_digest_was_changed_to_match(approved, submitted, outbox):
    request, other = approved(), submitted(HELLO.replace("Hello", "Goodbye"))
    Request.objects.filter(pk=request.id).update(program=other.program, digest=other.digest)
    tasks.run(request.id)
    assert (Run.objects.get().code, outbox()) == ("digest-changed", [])


@pytest.mark.parametrize("what", ["source", "settings"])
def test_nor_if_a_layer_changed(approved, outbox, monkeypatch, what):
    request, layers = approved(), catalogue().layers
    if what == "source":
        monkeypatch.setitem(
            layers, "email", dataclasses.replace(layers["email"], source_digest="0")
        )
    else:
        monkeypatch.setenv("CLAUZ3_SMTP_FROM", "someone-else@example.com")
    tasks.run(request.id)
    request.refresh_from_db()
    assert (request.state, outbox()) == ("failed", [])
    assert "differ from what was proved" in request.reason


def test_a_spent_receipt_does_not_serve_an_identical_request(ran, approved, outbox):
    spent = ran().receipt.jws
    other = approved()
    run = running.start(other.receipt, "test", recheck(other))
    result = gate.run(HELLO, {}, catalogue(), spent, public_keys(), DatabaseJournal(run))
    assert (result.state, len(outbox()), Receipt.objects.count()) == ("interrupted", 1, 2)


def test_a_message_delivered_again_repeats_nothing(ran, outbox, later):
    request = ran()
    later(minutes=10)
    tasks.prove(request.id)
    tasks.run(request.id)
    assert (Request.objects.get().version, len(outbox())) == (request.version, 1)


def test_a_killed_run_is_interrupted_and_never_resumed(approved, after_each_effect, later, outbox):
    def die():
        raise Killed

    request = approved(TWO_EMAILS)
    after_each_effect(die)
    with pytest.raises(Killed):
        tasks.run(request.id)
    sweep()
    assert Request.objects.get().state == "running"  # its lease has not lapsed yet
    later(minutes=3)
    tasks.run(request.id)
    sweep()
    tasks.run(request.id)

    run = Run.objects.get()
    assert (run.request.state, len(outbox())) == ("interrupted", 1)
    assert [call.status for call in run.calls.all()] == ["unknown"]
    assert Outcome.verify(run.outcome, public_keys()).state == "interrupted"


@pytest.mark.parametrize("swept", [False, True])
def test_a_worker_that_outlived_its_lease_makes_no_further_call(
    ran, after_each_effect, later, outbox, swept
):
    after_each_effect(lambda: (later(minutes=3), swept and sweep()))
    request = ran(TWO_EMAILS)
    call = request.run.calls.get()
    assert (request.state, len(outbox())) == ("interrupted", 1)
    assert (call.status, call.late) == ("done", swept)


def test_each_call_renews_the_lease(ran, after_each_effect, later):
    after_each_effect(lambda: (later(seconds=100), sweep()))
    assert ran(TWO_EMAILS).state == "succeeded"


def test_our_own_failure_ends_the_run_at_once(ran, monkeypatch, outbox):
    monkeypatch.setattr(DatabaseJournal, "about_to_call", lambda *args: 1 / 0)
    request = ran()
    assert (request.state, request.run.code, outbox()) == ("interrupted", "service-error", [])
