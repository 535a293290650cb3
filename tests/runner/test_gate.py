"""The gate, on the shipped layers. What really happened is read from the ledger and the outbox."""

import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest

from clauz3._declarations import permit
from clauz3._loading import load
from records.journal import Call
from records.keys import SigningKey
from runner import launching

PROGRAM = """\
import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, withdraw
from tools.email.trusted.effects import send_email

@clauz3.guarantee(bank.max_spend(500))
def main(amount: int = 300) -> None:
    {}
"""


def main(*lines):
    """A program whose body starts on line 8."""
    return PROGRAM.format("\n    ".join(lines))


TWICE = main("withdraw('checking', 100)", "withdraw('checking', 100)")


@pytest.fixture(scope="module")
def shipped():
    return load()


@pytest.fixture(autouse=True)
def spent(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUZ3_OUTBOX", str(tmp_path / "outbox"))
    monkeypatch.setenv("CLAUZ3_LEDGER", str(tmp_path / "ledger.sqlite3"))
    monkeypatch.delenv("CLAUZ3_SMTP_HOST", raising=False)

    def spent():
        if not (tmp_path / "ledger.sqlite3").exists():
            return 0
        with closing(sqlite3.connect(tmp_path / "ledger.sqlite3")) as ledger:
            return 2500 - dict(ledger.execute("SELECT * FROM accounts"))["checking"]

    return spent


def test_an_approved_program_runs_and_is_journalled(approve, shipped, spent):
    source = main("withdraw('checking', amount)", "print(balance(account='checking'))")
    approval = approve(source, shipped, {"amount": 500})
    result = approval.run()
    assert (result.state, result.output, spent()) == ("succeeded", "2000\n", 500)
    first = '{"account":"checking","amount":500}'
    second = '{"account":"checking"}'
    assert approval.calls == [
        Call(number=1, tool="bank.withdraw", line=8, arguments=first, answer="null"),
        Call(number=2, tool="bank.balance", line=9, arguments=second, answer="2000"),
    ]


def test_overspending_is_stopped_before_the_offending_call(approve, shipped, spent):
    source = main("withdraw('checking', 300)", "withdraw('checking', 201)", "print('on')")
    approval = approve(source, shipped)
    result = approval.run()
    assert (result.state, result.code, result.line) == ("failed", "guarantee-broken", 9)
    assert "Spends at most $500." in result.message
    assert (spent(), len(approval.calls), result.output) == (300, 1, "")


@pytest.mark.parametrize("arguments", ["-1", "'1'", "1.5", "True", "1, 2", "dollars=1", "len"])
def test_a_bad_call_is_stopped(approve, shipped, arguments):
    approval = approve(main(f"withdraw('checking', {arguments})"), shipped)
    result = approval.run()
    assert (result.state, result.code, approval.calls) == ("failed", "bad-call", [])


def test_a_tool_that_the_approver_was_not_shown_is_stopped(approve, shipped, spent):
    result = approve(TWICE, shipped).run(tools=["bank.balance"])
    assert (result.code, spent()) == ("tool-not-approved", 0)


UNKNOWN = {"contract": "bank.gone", "args": {}}


@pytest.mark.parametrize(
    ("how", "code"),
    [
        pytest.param({"token": ""}, "bad-receipt", id="none"),
        pytest.param({"key": SigningKey.generate()}, "bad-receipt", id="forged"),
        pytest.param({"guarantees": [UNKNOWN]}, "bad-receipt", id="unenforceable"),
        pytest.param({"exp": int(time.time())}, "receipt-expired", id="expired"),
        pytest.param({"digest": "sha256:00"}, "digest-changed", id="other-digest"),
        pytest.param({"jti": "rcp_2"}, "lease-lost", id="another-runs"),
    ],
)
def test_a_bad_receipt_runs_nothing(approve, shipped, spent, how, code):
    approval = approve(TWICE, shipped)
    result = approval.run(**how)
    assert (result.code, result.isolation, approval.calls, spent()) == (code, None, [], 0)


@pytest.mark.parametrize("changed", ["program", "inputs", "source", "settings"])
def test_a_change_after_approval_runs_nothing(approve, shipped, spent, monkeypatch, changed):
    approval = approve(TWICE, shipped)
    if changed == "program":
        approval.source += "    withdraw('checking', 1)\n"
    elif changed == "inputs":
        approval.inputs = {"amount": 1}
    elif changed == "source":
        edited = replace(shipped.layers["bank"], source_digest="00")
        approval.catalogue = replace(shipped, layers=shipped.layers | {"bank": edited})
    else:
        monkeypatch.setenv("CLAUZ3_SMTP_FROM", "ceo@example.com")
    result = approval.run()
    assert (result.state, result.code, spent()) == ("failed", "digest-changed", 0)
    assert "Submit the program again" in result.message


def test_a_receipt_that_expires_during_the_run_stops_it(approve, shipped, spent, monkeypatch):
    approval = approve(TWICE, shipped)
    start, end = approval.receipt.iat, approval.receipt.exp
    monkeypatch.setattr(time, "time", lambda: end if approval.calls else start)
    assert (approval.run().code, spent()) == ("receipt-expired", 100)


@pytest.mark.parametrize("step", ["holds", "about_to_call"])
def test_a_worker_that_lost_its_lease_makes_no_further_call(approve, shipped, spent, step):
    approval = approve(TWICE, shipped)
    while_leased = getattr(approval, step)
    setattr(approval, step, lambda argument: not approval.calls and while_leased(argument))
    assert (approval.run().state, spent()) == ("interrupted", 100)


@pytest.mark.parametrize(("step", "expected"), [("about_to_call", 0), ("record_result", 100)])
def test_a_journal_that_cannot_be_written_ends_the_run(approve, shipped, spent, step, expected):
    approval = approve(TWICE, shipped)
    setattr(approval, step, lambda call: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        approval.run()
    assert spent() == expected


def test_a_failing_tool_ends_the_run_and_earlier_effects_stand(approve, shipped, spent):
    source = main(
        "withdraw('checking', 1)",
        "try: send_email('a@example.com, b@example.com', 'Hi')",
        "except Exception: withdraw('checking', 2)",
    )
    approval = approve(source, shipped)
    result = approval.run()
    assert (result.code, result.line, spent()) == ("tool-failed", 9, 1)
    assert "not one bare address" in result.message
    assert (approval.calls[1].answer, approval.calls[1].error) == (None, result.message)


def test_a_sandbox_that_cannot_start_fails_the_run(approve, shipped, monkeypatch):
    monkeypatch.setattr(launching, "_idle", [])
    monkeypatch.setattr("sys.executable", "/no/such/python")
    assert approve(TWICE, shipped).run().code == "no-sandbox"


def test_an_effect_refuses_a_direct_call_even_after_a_run(approve, shipped, spent, tmp_path):
    from trusted.bank.effects import withdraw
    from trusted.email.effects import send_email

    approve(TWICE, shipped).run()
    for call in (
        lambda: withdraw("checking", 1),
        lambda: send_email("jie@example.com", "Hi"),
        lambda: shipped.tools["bank.withdraw"].perform({"account": "checking", "amount": 1}),
    ):
        with pytest.raises(permit.NoReceipt):
            call()
    assert spent() == 200
    assert not (tmp_path / "outbox").exists()


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("\ufeff" + TWICE, id="bom"),
        pytest.param(TWICE.replace("\n", "\r\n"), id="crlf"),
        pytest.param(TWICE.replace("    ", "\t"), id="tabs"),
        pytest.param(TWICE + "\nif __name__ == '__main__':\n    main()", id="guard"),
    ],
)
def test_a_program_runs_once_however_it_was_saved(approve, shipped, spent, source):
    assert (approve(source, shipped).run().state, spent()) == ("succeeded", 200)
