import pytest

from approvals.lifecycle import brakes, submission
from approvals.models import Agent, Request
from approvals.services.demo.accounts import AGENT
from approvals.services.demo.examples import EXAMPLES
from approvals.workers import tasks
from tests.harness.sources import OVERSPENDS


@pytest.fixture
def demo(settings, admin):
    settings.DEMO = True
    return Agent.objects.create(name=AGENT, owner=admin)


def test_there_are_none_outside_a_demo(demo, settings, desk):
    settings.DEMO = False
    assert desk.post("/examples/try/").status_code == desk.get("/examples/").status_code == 404


def test_only_those_who_decide_may_try_them(demo, acting_as, auditor, owner):
    assert [acting_as(each).post("/examples/try/").status_code for each in (auditor, owner)] == [
        403,
        403,
    ]
    assert not Request.objects.exists()


def test_each_example_shows_what_it_claims_to(demo, acting_as, reviewer):
    desk = acting_as(reviewer)
    inbox = desk.post("/examples/try/", follow=True)
    assert inbox.redirect_chain == [("/", 302)] and '<a href="/examples/">see why' in inbox.text
    desk.post("/examples/try/")  # a double click
    assert Request.objects.count() == 3
    for request in Request.objects.all():
        tasks.prove(request.id)

    plain, gap, refuted = (each.latest() for each in EXAMPLES)
    assert (plain.state, gap.state, refuted.proof["verdict"]) == ("pending", "pending", "refuted")
    assert {each["status"] for each in plain.coverage} == {"covered"}
    assert {e["domain"]: e["status"] for e in gap.coverage}["bank"] == "silent_gap"
    page = desk.get("/examples/").text
    assert "Spends at most $500" in page and "line 10 calls withdraw" in page
    assert plain.id in page and refuted.id not in page  # whose own page they may not open


def test_no_other_unproved_program_is_shown_as_an_example(demo):
    submission.submit(
        demo, program=OVERSPENDS, inputs={}, intent="", idempotency_key="example refuted after x"
    )
    assert [each.latest() for each in EXAMPLES] == [None] * 3


def test_a_suspended_or_missing_demo_agent_submits_nothing(demo, desk):
    brakes.suspend(demo, None)
    assert "is suspended" in desk.post("/examples/try/", follow=True).text
    demo.delete()
    assert "There is no demo-agent" in desk.post("/examples/try/", follow=True).text
    assert not Request.objects.exists()
