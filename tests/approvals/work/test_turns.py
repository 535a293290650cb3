"""No agent or route can keep a worker from the others."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.db import connections

from approvals.base import dispatch
from approvals.lifecycle import review, submission
from approvals.models import Agent, Check, Request, Verification
from approvals.services import checks
from approvals.workers import runs, slots, tasks, turns
from clauz3._layers.tools import Tool
from prover import supervised
from tests.harness.sources import HELLO


@pytest.fixture
def proofs(monkeypatch):
    """The names of the programs in the order of their proofs. By its name, each takes 10 s or 1."""
    order, clock, prove = [], [0], supervised.prove_and_ask

    def timed(source, *more):
        if (name := source.rpartition("# ")[2]) not in order:
            order.append(name)
            clock[0] += 10 if name.startswith("slow") else 1
        return prove(source, *more)

    monkeypatch.setattr(supervised, "prove_and_ask", timed)
    monkeypatch.setattr(turns, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(tasks._PROOFS, "_seconds", {})
    return order


def submit(agent, name="", **more):
    return submission.submit(agent, program=f"{HELLO}# {name}", inputs={}, intent="", **more)


def test_a_flood_of_checks_and_requests_delays_another_by_one_proof(agent, rival, proofs):
    flood = [checks.start(agent, f"{HELLO}# slow check {n}", None) for n in range(3)]
    more = submit(agent, "slow request")
    tasks.check(flood[0].pk)
    theirs = [submit(rival, f"plain {n}") for n in range(12)]
    for each in flood[1:]:
        tasks.check(each.pk)
    for each in more, *theirs:
        tasks.prove(each.id)
    assert proofs == [
        "slow check 0",
        *(f"plain {n}" for n in range(10)),  # which together take as long
        "slow check 1",
        *("plain 10", "plain 11"),
        *("slow check 2", "slow request"),
    ]
    assert not Check.objects.filter(finished_at=None).exists()


def test_an_agent_cannot_save_up_time(agent, rival, proofs):
    for number in range(5):
        tasks.prove(submit(agent, f"slow {number}").id)
    flood, plain = [submit(rival, f"slow rival {n}") for n in range(4)], submit(agent, "plain")
    for each in *flood, plain:
        tasks.prove(each.id)
    assert proofs[5:8] == ["slow rival 0", "slow rival 1", "plain"]


def test_what_people_ask_for_does_not_wait_for_a_flood(agent, admin, proofs):
    flood = [submit(agent, f"slow {n}") for n in range(3)]
    tasks.prove(flood[0].id)
    Verification.objects.create(asked_by=admin)
    tasks.prove(flood[1].id)
    assert Verification.objects.get().finished_at and proofs == ["slow 0", "slow 1"]


@pytest.fixture
def ready(reviewer):
    def make(agent):
        tasks.prove((request := submit(agent)).id)
        review.decide(request.id, reviewer, "approve", digest=request.digest)
        return request.id

    return make


def states(ids):
    return [Request.objects.get(pk=each).state for each in ids]


def test_an_agent_whose_tools_hang_leaves_a_slot(commits, ready, agent, rival, monkeypatch):
    entered, release, perform = threading.Semaphore(0), threading.Event(), Tool.perform

    def hanging(tool, arguments):
        entered.release()
        assert release.wait(60)
        return perform(tool, arguments)

    def work(request_id):
        try:
            tasks.run(request_id)
        finally:
            connections.close_all()

    monkeypatch.setattr(turns, "_HELPING_SECONDS", 600)
    monkeypatch.setattr(Tool, "perform", hanging)
    with slots.sharing(4), ThreadPoolExecutor(3) as pool:
        try:
            flood = [ready(agent) for _ in range(5)]
            for each in flood[:3]:
                pool.submit(work, each)
                assert entered.acquire(timeout=60)
            monkeypatch.setattr(Tool, "perform", perform)
            theirs = ready(rival)
            tasks.run(flood[3]), tasks.run(flood[4])
            assert states([*flood, theirs]) == [*["running"] * 3, *["approved"] * 2, "succeeded"]
        finally:
            release.set()
    assert states(flood) == ["succeeded"] * 5  # with no further message for the last two


def test_agents_that_share_a_route_share_its_slots(ready, agent, rival, owner, monkeypatch):
    ran = []
    monkeypatch.setattr(runs, "run", lambda request: ran.append(request.id))
    third = Agent.objects.create(name="third", owner=owner)
    slow, other, plain = (ready(third) for _ in range(3))
    Request.objects.filter(pk=slow).update(route="slow")
    Request.objects.filter(pk=other).update(route="other")
    with (
        slots.sharing(3),
        slots.taken_by([f"agent {agent.pk}", "route slow"]),
        slots.taken_by([f"agent {rival.pk}", "route slow"]),
    ):
        monkeypatch.setattr(turns, "_HELPING_SECONDS", 600)
        tasks.run(slow)
    assert ran == [other, plain]


def test_a_task_that_has_run_for_a_while_hands_on_the_rest(ready, agent, monkeypatch):
    first, second, sent = ready(agent), ready(agent), []
    monkeypatch.setattr(turns, "_HELPING_SECONDS", 0)
    monkeypatch.setattr(dispatch, "send", lambda *message: sent.append(message))
    with slots.sharing(4):
        tasks.run(first)
    assert (states([first, second]), sent) == (["succeeded", "approved"], [(dispatch.RUN, second)])
