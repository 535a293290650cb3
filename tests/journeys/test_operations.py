"""What an operator does to a deployment on Postgres and Redis."""

import json
import os
import signal
import subprocess
from functools import partial

import pytest
import redis

from records import export, kept, keys
from tests.harness import programs
from tests.harness.deployment import Deployment
from tests.harness.processes import descendants, wait_until
from tests.harness.sources import HELLO, TWO_EMAILS

PARTS = {
    "web": ["web"],
    "scheduler": ["scheduler"],
    "proofs": ["proof-worker"],
    "runs": ["run-worker", "--concurrency", "2"],
}


@pytest.fixture(scope="module")
def stack(start_for_file):
    kind = partial(Deployment, parts=PARTS)
    return start_for_file(kind, stack=True, CLAUZ3_SWEEP_SECONDS="0.3", CLAUZ3_LOG_LEVEL="INFO")


def stop(service, *names):
    for name in names:
        service.parts[name].signal_all(signal.SIGKILL)
        service.parts[name].wait()


def test_sigterm_lets_a_run_finish_and_readiness_notices_the_worker_gone(service):
    worker, request_id = service.parts["runs"], service.submit(TWO_EMAILS)
    service.smtp.on_mail = lambda: service.smtp.received[1:] or worker.ask_to_stop()
    service.decide(request_id)
    assert (worker.wait(), service.get(request_id)["state"]) == (0, "succeeded")
    assert len(service.smtp.received) == 2
    lines = [json.loads(line) for line in worker.output.splitlines() if line.startswith("{")]
    assert any(each["request"] == request_id and "succeeded" in each["message"] for each in lines)
    wait_until(lambda: [part for part, up in service.readiness().items() if not up] == ["runs"])


def test_a_worker_that_was_full_when_redis_went_away_does_not_go_deaf(service):
    def signal_pool(number):
        for pid in descendants(service.parts["runs"].pid):
            os.kill(pid, number)

    signal_pool(signal.SIGSTOP)
    try:
        with redis.Redis.from_url(service.redis.url) as broker:
            wait_until(lambda: broker.llen("runs"))  # pings have filled all that it may hold
        service.redis.stop()
    finally:
        signal_pool(signal.SIGCONT)
    wait_until(lambda: not service.readiness()["runs"])
    service.redis.start()
    service.decide(request_id := service.submit(HELLO))
    service.until(request_id, "succeeded")


def test_after_a_restart_of_everything_each_request_goes_on(service):
    stop(service, "runs")
    approved, asked, pending = (service.submit(HELLO) for _ in range(3))
    service.decide(approved)
    service.decide(asked, "request_info", "Why?")
    service.until(pending, "pending")
    stop(service, "proofs")
    proving = service.submit(HELLO)
    stop(service, "web", "scheduler")
    service.redis.stop(), service.redis.start()
    for name in PARTS:
        service.start_part(name)
    wait_until(service.readiness)

    service.agent.post(f"requests/{asked}/messages", json={"text": "So."}).raise_for_status()
    for each in asked, pending, proving:
        service.decide(each)
    for each in approved, asked, pending, proving:
        service.until(each, "succeeded")
    assert len(service.smtp.received) == 4


def test_a_backup_restores_to_a_service_whose_audit_verifies(service, postgres, tmp_path):
    def postgres_tool(name, *arguments):
        subprocess.run([programs.postgres_folder() / name, *arguments], check=True, cwd=tmp_path)

    before, later = service.submit(HELLO), service.submit(HELLO)
    service.decide(before)
    early = service.until(before, "succeeded")
    postgres_tool("pg_dump", "--format=custom", "--file=dump", service.database_url)
    service.decide(later)
    late = service.until(later, "succeeded")

    stop(service, *PARTS)
    restored = service.environment["DATABASE_URL"] = postgres.new_database()
    postgres_tool("pg_restore", "--no-owner", f"--dbname={restored}", "dump")
    assert service.cli("manage", "after_restore").wait() == 0
    service.start_part("web")
    wait_until(service.readiness)

    assert (service.get(before), service.get(later)["state"]) == (early, "cancelled")
    public = keys.from_jwks(service.agent.get("keys").json())
    lines = service.sign_in("ADMIN").get("audit").content.splitlines()
    early_head, late_head = (kept.heads(kept.verify(json.dumps(e), public)) for e in (early, late))
    assert export.verify(lines, public, early_head).events > 7
    with pytest.raises(export.BadExport, match="a kept document names"):
        export.verify(lines, public, late_head)
