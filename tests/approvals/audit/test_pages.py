import csv
import io
from dataclasses import replace

import pytest
from django.db import transaction

from approvals.base.audit import log
from approvals.base.signing import signing_key
from approvals.models import AuditEvent, Verification
from approvals.services.agents import tokens
from approvals.services.audit import verifying
from approvals.workers import tasks
from records.export import Checkpoint
from tests.harness.sources import program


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
    assert kinds(content="Grüße") == ["call.started", "request.submitted"]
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


@pytest.mark.parametrize(
    ("search", "kind"),
    [
        ({"content": '"tool":"bank.withdraw"'}, "call.started"),
        ({"content": "élodie"}, "request.submitted"),
        ({"content": "checking"}, "call.started"),
        ({"kind": "approved"}, "request.approved"),
        ({"kind": "request.*"}, "request.approved"),
    ],
)
def test_what_is_shown_can_be_searched_for(acting_as, auditor, ran, search, kind):
    other = ran()
    request = ran(program('withdraw("checking", 1)'), intent="For Élodie")
    page = acting_as(auditor).get("/audit/", search)
    found = {(each.kind, each.subject) for each in page.context["page"].rows}
    assert (kind, request.id) in found and ("call.started", other.id) not in found
    assert f'href="{request.get_absolute_url()}"' in page.text


def test_details_are_searched_in_any_case(acting_as, auditor, rule):
    rule(("email.at_most", 1), reason='Élodie said "yes"')
    for text in "élodie", "ÉLODIE", 'said "yes"':
        rows = acting_as(auditor).get("/audit/", {"content": text}).context["page"].rows
        assert [each.kind for each in rows] == ["rule.created"]


def test_a_revoked_token_is_logged_with_its_agent(api, agent):
    tokens.revoke(agent.tokens.get(), by=None)
    assert api.fetch("requests").status_code == 401
    api.get("/api/v1/requests", headers={"Authorization": "Bearer clz_0"})
    refused = AuditEvent.objects.filter(kind="access.refused")
    assert [each.actor for each in refused] == ["agent:mailer", "anonymous"]
