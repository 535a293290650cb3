"""What can happen only on Postgres: transactions that overlap, and connections that drop."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections, transaction
from django.db.backends.postgresql.base import DatabaseWrapper as Postgres

from approvals.base.audit import log
from approvals.base.sql import rows
from approvals.base.sql.postgresql import base as backend
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import brakes, running
from approvals.models import Agent, AuditEvent, Call, Request
from approvals.workers import tasks
from approvals.workers.journal import DatabaseJournal
from records import journal
from runner.gate import Halted
from tests.harness.processes import wait_until
from tests.harness.sources import TWO_EMAILS

CALL = journal.Call(number=1, tool="email.send_email", line=1, arguments="{}")


@pytest.fixture(autouse=True)
def elsewhere(commits):
    """Starts an action on another connection, and returns its future."""
    if not rows.on_postgres():
        pytest.skip("Postgres is not installed")

    def closing(action):
        try:
            return action()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        yield lambda action: pool.submit(closing, action)


def test_an_open_transaction_does_not_hold_up_another_request(elsewhere, ran):
    with transaction.atomic():
        log.record("slow", None, "service")
        assert elsewhere(ran).result(60).state == "succeeded"
    assert AuditEvent.objects.last().kind == "slow"


@pytest.mark.parametrize("brake", ["stop", "pause", "suspend"])
def test_a_call_waits_for_a_brake_that_is_being_pulled(elsewhere, approved, admin, brake):
    request = approved()
    book = DatabaseJournal(running.start(request.receipt, "test", recheck(request)))
    with transaction.atomic():
        target = {"stop": [request.id], "pause": [], "suspend": [request.agent]}[brake]
        getattr(brakes, brake)(*target, admin)
        calling = elsewhere(lambda: book.about_to_call(CALL))
        wait_until(lambda: rows.fetch("SELECT 1 FROM pg_locks WHERE NOT granted") or calling.done())
    with pytest.raises(Halted):
        calling.result(60)
    assert not Call.objects.exists()


def _terminate(elsewhere):
    [(pid,)] = rows.fetch("SELECT pg_backend_pid()")
    elsewhere(lambda: rows.fetch("SELECT pg_terminate_backend(%s, 30000)", pid)).result(60)


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("entry", ["call.started", "call.finished"])
def test_the_journal_reconnects_and_writes_each_entry_once(
    elsewhere, approved, outbox, monkeypatch, entry, committed
):
    request, record, dropped = approved(TWO_EMAILS), log.record, []

    def dropping(kind, *args, **content):
        if kind == entry and not dropped:
            dropped.append(committed and record(kind, *args, **content))
            _terminate(elsewhere)
        return record(kind, *args, **content)

    monkeypatch.setattr(log, "record", dropping)
    tasks.run(request.id)
    request = Request.objects.get()
    assert (request.state, len(outbox()), dropped) == ("succeeded", 2, [committed])
    assert [(each.status, each.late) for each in request.run.calls.all()] == [("done", False)] * 2
    assert AuditEvent.objects.filter(kind=entry).count() == 2


def test_a_connection_is_asked_if_it_lives_only_when_that_is_in_doubt(elsewhere, monkeypatch):
    asked, ask = [], Postgres.is_usable
    monkeypatch.setattr(Postgres, "is_usable", lambda self: asked.append(1) or ask(self))
    monkeypatch.setattr(backend, "TRUSTED_SECONDS", 600)
    Agent.objects.count()
    assert connection.is_usable() and not asked
    _terminate(elsewhere)
    assert not connection.is_usable() and asked
    connection.close()
    Agent.objects.count()
    monkeypatch.setattr(backend, "TRUSTED_SECONDS", 0)
    assert connection.is_usable() and len(asked) == 2
