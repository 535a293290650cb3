import json
import logging
import threading

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from approvals.base import logs
from approvals.models import Heartbeat
from approvals.workers import sweeper
from tests.harness.sources import OVERSPENDS


def test_metrics(settings, client, ran, proved, submitted):
    ran(), proved(), proved(OVERSPENDS), submitted()
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 401
    settings.METRICS_TOKEN = "scrape"
    text = client.get("/metrics", headers={"Authorization": "Bearer scrape"}).text
    found = {
        (each.name.removeprefix("clauz3_"), *each.labels.values()): each.value
        for family in text_string_to_metric_families(text)
        for each in family.samples
    }
    assert [found["queue_depth", each] for each in ("proofs", "review", "runs")] == [1, 1, 0]
    assert [found["outcomes_total", each] for each in ("succeeded", "unproved", "failed")] == [
        1,
        1,
        0,
    ]
    assert (found["proof_seconds_count",], found["decision_seconds_bucket", "60.0"]) == (3, 1)
    assert found["proof_seconds_sum",] > 0


@pytest.mark.parametrize("host", ["10.0.0.7:8765", "[fd00::7]", "clauz3_web_1:8765", ""])
def test_probes_answer_to_any_host_name_and_nothing_else_does(settings, client, host):
    settings.METRICS_TOKEN = "scrape"
    headers = {"Host": host, "Authorization": "Bearer scrape"}
    statuses = {"/healthz": 200, "/health": 200, "/readyz": 503, "/metrics": 200}
    statuses |= {"/accounts/login/": 400, "/api/v1/keys": 400, "/healthz/x": 400}
    assert {path: client.get(path, headers=headers).status_code for path in statuses} == statuses
    assert client.get("/metrics", headers={"Host": host}).status_code == 401


def test_checkpoints_that_cannot_be_written_are_logged_in_one_line(
    commits, proved, settings, tmp_path, caplog
):
    proved()
    settings.CHECKPOINT_FILE = tmp_path / "missing" / "checkpoints.txt"
    stop = threading.Event()
    stop.wait = lambda _: stop.set()  # after one sweep
    sweeper.sweep_until(stop)
    [line] = caplog.text.splitlines()
    assert str(settings.CHECKPOINT_FILE) in line


def test_readiness_names_what_is_down(client, later):
    for part in "scheduler", "proofs", "runs":
        assert client.get("/readyz").status_code == 503
        Heartbeat.objects.create(part=part, at=timezone.now())
    assert client.get("/readyz").status_code == 200
    later(seconds=31)
    Heartbeat.objects.exclude(part="runs").update(at=timezone.now())
    assert [part for part, up in client.get("/readyz").json().items() if not up] == ["runs"]
    assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    "message",
    [
        "token clz_{}",
        "GET /accounts/welcome/{}/",
        "GET /accounts/sso/callback/?code={}&state=1",
        "cannot reach postgres://ann:{}@host/db",
        "the header was Bearer from-the-environment",
    ],
)
def test_a_log_line_is_json_with_its_request_and_no_secret(monkeypatch, message):
    monkeypatch.setenv("CLAUZ3_HTTP_HEADERS", '{"host": {"Key": "Bearer from-the-environment"}}')
    error = ValueError(message.format(secret := "0123456789abcdef" * 2))
    record = logging.makeLogRecord(
        {"name": "n", "msg": "a\nb", "exc_info": (ValueError, error, None)}
    )
    with logs.about("clr_1"):
        text = logs.Formatter(as_json=True).format(record)
    assert json.loads(text)["request"] == "clr_1" and "[hidden]" in text
    assert not any(each in text for each in (secret, "from-the-environment", "\n"))
