import csv
import io
from dataclasses import replace

import pytest
from django.db import transaction

from approvals.base.audit import log
from approvals.base.signing import signing_key
from approvals.models import AuditEvent, Verification
from approvals.services.audit import verifying
from approvals.workers import tasks
from records.export import Checkpoint


@pytest.fixture
def desk(acting_as, auditor):
    return acting_as(auditor)


@pytest.fixture
def verify(desk, monkeypatch):
    monkeypatch.setattr(verifying, "_SLICE", 3)

    def to_the_end(pasted=""):
        desk.post("/audit/", {"text": pasted})
        while not (job := Verification.objects.last()).finished_at:
            tasks.verify_audit(job.pk)
        return desk.get("/audit/").text

    return to_the_end


def test_search(desk, ran):
    request = ran(intent="Grüße")
    ran()

    def kinds(**asked):
        return [each.kind for each in desk.get("/audit/", asked).context["page"].rows]

    today = request.created_at.date()
    assert kinds(subject=request.id, kind="call") == ["call.finished", "call.started"]
    assert kinds(actor="RITA", since=today, until=today) == ["request.approved"] * 2
    assert kinds(content="Grüße") == ["request.submitted"]
    assert kinds(until="2001-01-01") == kinds(since="soon") == []


def test_the_csv_holds_no_formula(desk):
    with transaction.atomic():
        log.record("test", None, "=1+1", intent=';=2+2;"@SUM(1)')
    text = b"".join(desk.get("/audit/csv/", {"kind": "test"}).streaming_content).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert row["subject"] == "'=1+1"
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=";") for cell in row]
    assert not any(cell.lstrip('"').startswith(("=", "@")) for cell in cells)


def test_verifying_finds_a_forged_event(ran, verify):
    ran()
    assert "It was whole up to event 7" in verify()
    forged = replace(list(log.events())[-1], seq=8)
    AuditEvent.objects.create(**vars(forged))
    assert "event 8 was altered" in verify()


def test_a_kept_checkpoint_exposes_a_cut_tail(ran, verify, desk):
    ran()
    later = Checkpoint(seq=9, hash=log.head().hash, iat=0).sign(signing_key())
    assert "ends at event 7, but a kept document names 9" in verify(later)
    page = desk.post("/audit/", {"text": later[:-9]})
    assert page.status_code == 400 and later[:-9] in page.text
