"""Real processes that die, hang and come back, on Postgres and Redis."""

import asyncio
import json
import os
import signal
import threading

import pytest

from tests.harness.processes import descendants, wait_until
from tests.harness.sources import HELLO, TWO_EMAILS


@pytest.fixture(scope="module")
def stack(start_for_file):
    seconds = {"CLAUZ3_SWEEP_SECONDS": "0.2", "CLAUZ3_LEASE_SECONDS": "4"}
    return start_for_file(stack=True, CLAUZ3_CALL_SECONDS="5", **seconds)


def signal_worker_at_first_mail(service, number):
    """Returns a list that will hold the worker's process id."""
    admin, workers = service.sign_in("ADMIN"), []

    def strike():
        events = map(json.loads, admin.get("audit").text.splitlines())
        [started] = [each for each in events if each.get("kind") == "request.running"]
        pid = int(json.loads(started["content"])["worker"].rpartition(":")[2])
        assert pid in descendants(service.process.pid)
        os.kill(pid, number)
        workers.append(pid)

    service.smtp.on_mail = strike
    return workers


def test_with_the_broker_down_work_is_accepted_and_done_later(service):
    waiting = service.submit(HELLO)
    service.until(waiting, "pending")
    service.redis.stop()
    fresh = service.submit(HELLO)
    service.decide(waiting)
    assert [service.get(each)["state"] for each in (waiting, fresh)] == ["approved", "proving"]

    service.redis.start()
    service.until(waiting, "succeeded")
    service.until(fresh, "pending")
    assert len(service.smtp.received) == 1


def test_hung_tools_free_their_slots_and_one_that_answers_is_recorded_late(service, monkeypatch):
    held, answer = [], threading.Event()

    async def hang(server, session, envelope, address, options):
        held.append(session)
        while held.index(session) < 3 and not answer.is_set():
            await asyncio.sleep(0.05)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    monkeypatch.setattr(service.smtp, "handle_RCPT", hang, raising=False)
    *hung, plain = (service.submit(HELLO) for _ in range(4))
    try:
        for each in hung:
            service.decide(each)
        wait_until(lambda: len(held) == 3)  # every slot that one agent may have
        service.decide(plain)
        service.until(plain, "succeeded")
        for each in hung:  # each has outlasted a lease, so its worker kept that
            run = service.until(each, "interrupted")["run"]
            assert (run["code"], run["calls"][0]["status"]) == ("call-timeout", "unknown")
    finally:
        answer.set()
    wait_until(lambda: all(service.get(each)["run"]["calls"][0]["late"] for each in hung))
    assert len(service.smtp.received) == 4


def test_a_worker_killed_after_one_call_of_two_repeats_nothing(service):
    signal_worker_at_first_mail(service, signal.SIGKILL)
    request_id = service.submit(TWO_EMAILS)
    service.decide(request_id)
    run = service.until(request_id, "interrupted")["run"]
    assert [call["status"] for call in run["calls"]] == ["unknown"]
    assert len(service.smtp.received) == 1
    page = service.sign_in().get(f"{service.url}/requests/{request_id}/")
    assert "outcome unknown" in page.text


def test_a_worker_stopped_past_its_lease_makes_no_further_call(service):
    workers = signal_worker_at_first_mail(service, signal.SIGSTOP)
    request_id = service.submit(TWO_EMAILS)
    service.decide(request_id)
    try:
        service.until(request_id, "interrupted")
    finally:
        os.kill(workers[0], signal.SIGCONT)
    wait_until(lambda: service.get(request_id)["run"]["calls"][0]["late"])
    service.process.stop()  # which waits for the worker's task to end
    assert len(service.smtp.received) == 1
