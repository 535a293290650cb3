"""What the web process does before Django: holding waiters, and limiting bodies."""

import http.client
import json
from contextlib import ExitStack, closing

import psycopg
import pytest

from tests.harness.sources import HELLO


def begin_waiting(service, request_id, query):
    connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=60)
    headers = {"Authorization": service.agent.headers["Authorization"]}
    connection.request("GET", f"/api/v1/requests/{request_id}/wait?{query}", headers=headers)
    return closing(connection)


@pytest.mark.parametrize(
    ("kind", "count"), [("embedded", 50), ("service", 500)], ids=["sqlite", "postgres"]
)
def test_more_waiters_than_threads_all_hear_of_a_decision(request, kind, count):
    service = request.getfixturevalue(kind)
    request_id = service.submit(HELLO)
    version = service.until(request_id, "pending")["version"]
    with ExitStack() as connections:
        query = f"after={version}&timeout=60"
        waiters = [
            connections.enter_context(begin_waiting(service, request_id, query))
            for _ in range(count)
        ]
        # Waiters are served in turn, so when this one's time is up, all the others are asleep.
        quiet = service.agent.get(f"requests/{request_id}/wait?after={version}&timeout=0.2")
        assert (quiet.json()["version"], "Clauz3-Hold" in quiet.headers) == (version, False)

        service.decide(request_id, "reject")
        assert {json.load(each.getresponse())["state"] for each in waiters} == {"rejected"}


def test_waiters_and_workers_outlive_their_database_connections(service):
    request_id = service.submit(HELLO)
    version = service.until(request_id, "pending")["version"]
    service.agent.get(f"requests/{request_id}/wait?after={version}&timeout=0.2")
    with begin_waiting(service, request_id, f"after={version}&timeout=3600") as waiter:
        service.agent.get(f"requests/{request_id}/wait?after={version}&timeout=0.2")
        with psycopg.connect(service.database_url) as database:
            database.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        service.decide(request_id)
        waiter.sock.settimeout(30)
        assert json.load(waiter.getresponse())["version"] > version
    service.until(request_id, "succeeded")
    service.until(service.submit(HELLO), "pending")


def test_a_wait_for_attention_sleeps_through_the_workers_steps(embedded):
    def wait(after):
        return embedded.agent.get(
            f"requests/{request_id}/wait?after={after}&until=attention"
        ).json()

    request_id = embedded.submit(HELLO)
    assert (pending := wait(0))["state"] == "pending"
    embedded.decide(request_id)
    assert wait(pending["version"])["state"] == "succeeded"


def test_a_wait_on_work_under_way_still_needs_a_token_and_keeps_its_time(service):
    service.until(first := service.submit(HELLO), "pending")
    service.agent.get(f"requests/{first}/wait?after=9&timeout=0.2")  # which starts the listener
    service.redis.stop()
    wait = f"requests/{service.submit(HELLO)}/wait?after=1&until=attention"
    assert service.agent.get(wait, headers={"Authorization": "Bearer no"}).status_code == 401
    for seconds in 0, 1:
        assert service.agent.get(f"{wait}&timeout={seconds}").json()["state"] == "proving"


def test_bodies_are_limited_however_they_are_sent(service):
    headers = {"Content-Type": "application/json"}
    small, huge = json.dumps({"program": HELLO}).encode(), b" " * (2 * 2**20 + 1)
    assert service.agent.post("requests", content=iter([small]), headers=headers).status_code == 202
    for content in huge, iter([huge]):
        response = service.agent.post("requests", content=content, headers=headers)
        assert (response.status_code, response.json()["code"]) == (413, "too-large")
