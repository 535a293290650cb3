import json
from types import SimpleNamespace

import pytest
from django.db import IntegrityError, connection, transaction

from approvals.base.audit import log
from approvals.base.signing import public_keys, signing_key
from approvals.base.sql.triggers import APPEND_ONLY
from approvals.lifecycle import review
from approvals.models import AuditEvent, Receipt
from approvals.web import refusals
from records import export


def test_each_step_of_a_request_leaves_an_event(ran):
    request = ran()
    assert list(AuditEvent.objects.filter(subject=request.id).values_list("kind", "actor")) == [
        ("request.submitted", "agent:mailer"),
        ("request.pending", "system"),
        ("request.approved", "person:rita"),
        ("request.running", "system"),
        ("call.started", "system"),
        ("call.finished", "system"),
        ("request.succeeded", "system"),
    ]


def test_a_change_does_not_commit_without_its_event(proved, reviewer, monkeypatch):
    request = proved()
    monkeypatch.setattr(log, "next_event", lambda *args, **kwargs: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        review.decide(request.id, reviewer, "approve", digest=request.digest)
    request.refresh_from_db()
    assert (request.state, Receipt.objects.count()) == ("pending", 0)


def test_an_event_cannot_be_written_apart_from_a_change(commits):
    with pytest.raises(RuntimeError):
        log.record("stray", None, "x")


@pytest.mark.parametrize("table", APPEND_ONLY)
def test_the_database_refuses_to_rewrite_records(commits, approved, named_list, table):
    approved()
    named_list()
    column = APPEND_ONLY[table]._meta.fields[1].column
    own_trick = {
        "postgresql": f"TRUNCATE {table} CASCADE",
        "sqlite": f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
    }[connection.vendor]
    for sql in f"UPDATE {table} SET {column} = {column}", f"DELETE FROM {table}", own_trick:
        with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
            cursor.execute(sql)


def test_a_receipt_cannot_be_replaced_by_one_with_another_id(commits, approved):
    receipt = approved().receipt
    insert = "INSERT OR REPLACE" if connection.vendor == "sqlite" else "INSERT"
    rest = "request_id, approved_by, issued_at, expires_at, jws"
    with pytest.raises(IntegrityError), connection.cursor() as cursor:
        cursor.execute(
            f"{insert} INTO approvals_receipt (id, {rest}) "
            f"SELECT 'rcp_0', {rest} FROM approvals_receipt"
        )
    assert Receipt.objects.get() == receipt


def test_twenty_writers_on_an_empty_log_make_one_chain(race, monkeypatch):
    monkeypatch.setattr(log, "_BATCH", 7)

    def write(writer):
        for turn in range(3):
            with transaction.atomic():
                log.record("test", None, f"writer/{writer}", turn=turn, text="\0\ud800", n=1.0)

    race(20, write)
    assert export.verify(export.export(log.events(), signing_key()), public_keys()).events == 60


def test_an_auditors_export_verifies(ran, acting_as, auditor):
    ran()
    lines = b"".join(acting_as(auditor).fetch("audit").streaming_content).splitlines()
    assert export.verify(lines, public_keys()).events == AuditEvent.objects.count() == 7


def test_content_can_be_erased_but_not_rewritten(commits, approved):
    approved()
    with pytest.raises(IntegrityError, match="append-only"):
        AuditEvent.objects.update(content="{}")
    assert AuditEvent.objects.update(content=None) == 3


def test_refusals_are_recorded_but_a_flood_is_only_counted(
    api, acting_as, auditor, proved, monkeypatch
):
    request = proved()
    api.send(f"requests/{request.id}/decision", {})
    acting_as(auditor).post("/pause/")
    stranger = acting_as(None, headers={"Authorization": "Bearer clz_guess"})
    for now in [0] * 25 + [60]:
        monkeypatch.setattr(refusals, "time", SimpleNamespace(monotonic=lambda now=now: now))
        stranger.fetch("requests")
    found = [
        (e.actor, json.loads(e.content)) for e in AuditEvent.objects.filter(kind="access.refused")
    ]
    assert [actor for actor, _ in found] == ["agent:mailer", "person:audrey", *["anonymous"] * 21]
    assert (found[0][1]["code"], found[0][1]["id"]) == ("forbidden", request.id)
    assert found[-1][1]["unrecorded"] == 5 and "clz_guess" not in str(found)
