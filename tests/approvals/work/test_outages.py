"""A signing key or a database that is away, read-only or full. The errors are the real ones."""

import pytest
from django.db import connection
from django.utils import timezone

from approvals.base import health, outages
from approvals.models import Heartbeat, Request, Run
from approvals.workers import runs, tasks
from approvals.workers.journal import DatabaseJournal
from approvals.workers.sweeper import sweep
from records import keys
from tests.harness.sources import HELLO


@pytest.fixture(autouse=True)
def all_parts_up(monkeypatch):
    monkeypatch.setattr(health, "_last_beats", {})
    monkeypatch.setattr(outages, "_last_full", None)
    for part in "scheduler", "proofs", "runs":
        Heartbeat.objects.create(part=part, at=timezone.now())


@pytest.fixture
def key(settings, tmp_path):
    """`key(False)` takes it away."""
    real = settings.SIGNING_KEY_FILE
    return lambda there: setattr(settings, "SIGNING_KEY_FILE", real if there else tmp_path / "no")


@pytest.fixture
def finishing(approved, monkeypatch):
    """Runs a request. `trouble` comes after its call, and each of `waits` is one wait to finish."""

    def run(trouble, *waits):
        request, record, left = approved(), DatabaseJournal.record_result, list(waits)
        monkeypatch.setattr(DatabaseJournal, "record_result", lambda *a: (record(*a), trouble()))
        monkeypatch.setattr(runs, "sleep", lambda _: left.pop(0)())
        tasks.run(request.id)
        assert left == []
        return Request.objects.get()

    return run


def execute(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)


def make_read_only():
    """Until the next connection, as when a standby has answered in place of its primary."""
    postgres = connection.vendor == "postgresql"
    execute("SET default_transaction_read_only = on" if postgres else "PRAGMA query_only = on")


def fill_disk():
    """Until the next connection, a large new request finds no room. Other writes do."""
    if connection.vendor == "sqlite":
        execute("VACUUM"), execute("PRAGMA max_page_count = 1")
        return
    execute(
        "CREATE FUNCTION pg_temp.no_room() RETURNS trigger LANGUAGE plpgsql"
        " AS 'BEGIN RAISE disk_full; END';"
        "CREATE TRIGGER no_room BEFORE INSERT ON approvals_request"
        " EXECUTE FUNCTION pg_temp.no_room()"
    )


def down(client):
    response = client.get("/readyz")
    parts = [part for part, up in response.json().items() if not up]
    assert response.status_code == (503 if parts else 200)
    return parts


def test_a_result_waits_for_the_key_longer_than_a_lease(finishing, key, later):
    def wait():
        later(seconds=100)
        key(True), sweep(), key(False)  # the scheduler may have its key

    request = finishing(lambda: key(False), wait, wait, lambda: key(True))
    assert (request.state, request.run.calls.get().status) == ("succeeded", "done")


def test_but_not_for_ever(finishing, key, monkeypatch):
    monkeypatch.setattr(runs, "KEEP_RESULT_SECONDS", 0)
    assert finishing(lambda: key(False)).state == "running"  # until its lease lapses
    assert Run.objects.get().finished_at is None


def test_a_result_waits_for_the_database(commits, finishing):
    postgres = connection.vendor == "postgresql"  # SQLite has no connection to lose
    trouble = (lambda: connection.connection.close()) if postgres else make_read_only
    assert finishing(trouble, lambda: None).state == "succeeded"


def test_without_the_key_readiness_fails_and_a_worker_falls_silent(client, key):
    assert down(client) == []
    key(False)
    assert down(client) == ["signing_key"]
    Heartbeat.objects.filter(part="runs").delete()
    health.beat("runs")
    key(True)
    assert down(client) == ["runs"]


def test_a_worker_with_another_key_leaves_the_approval(approved, settings, tmp_path, caplog):
    request, real = approved(), settings.SIGNING_KEY_FILE
    keys.load_or_create(other := tmp_path / "other.pem")
    settings.SIGNING_KEY_FILE = other
    tasks.run(request.id)
    assert not Run.objects.exists() and f"neither in {other}" in caplog.text
    settings.SIGNING_KEY_FILE = real
    tasks.run(request.id)
    assert Request.objects.get().state == "succeeded"


def test_a_read_only_database(commits, client, api, acting_as, reviewer, proved):
    request, person = proved(), acting_as(reviewer, raise_request_exception=False)
    api.raise_request_exception = False
    make_read_only()
    assert down(client) == ["database"]

    make_read_only()
    refused = api.send("requests", {"program": HELLO})
    assert (refused.status_code, refused.json()["code"]) == (503, "unavailable")
    assert "read-only" in refused.json()["detail"] and refused["Retry-After"] == "5"

    make_read_only()
    form = f"decision=reject&digest={request.digest}&comment=Not+on+Fridays"
    page = person.post(f"/requests/{request.id}/", form, "application/x-www-form-urlencoded")
    assert page.status_code == 503 and "read-only" in page.text and "Not on Fridays" in page.text

    assert (down(client), api.send("requests", {"program": HELLO}).status_code) == ([], 202)


def test_an_outage_is_not_taken_for_wrong_passwords(commits, client, reviewer):
    client.raise_request_exception = False
    make_read_only()
    page = client.post("/accounts/login/", {"username": reviewer.username, "password": "any"})
    assert page.status_code == 503 and "read-only" in page.text


def test_a_full_disk(commits, client, api, later):
    api.raise_request_exception = False
    fill_disk()
    refused = api.send("requests", {"program": HELLO + "#" * 100_000})
    assert refused.status_code == 503 and "is full" in refused.json()["detail"]
    assert (down(client), Request.objects.count()) == (["database"], 0)
    later(seconds=31)
    assert "database" not in down(client)


def test_a_fault_in_our_sql_is_no_outage(commits):
    with pytest.raises(Exception, match="nowhere") as raised:
        execute("SELECT * FROM nowhere")
    assert outages.notice(raised.value) is None
