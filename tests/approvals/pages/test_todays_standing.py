"""What a page says of a waiting request stays true when something changes around it."""

import html
import re

import pytest
from django.core.cache import cache

from approvals.base import dispatch
from approvals.base.errors import Conflict
from approvals.governance import versions
from approvals.lifecycle import brakes, review, submission
from approvals.models import Request
from approvals.services.agents import tokens
from approvals.workers import sweeper, tasks
from clauz3cli import report
from tests.harness.sources import HELLO, OVERSPENDS, program

WITHDRAWS = program('withdraw("checking", 300)')


@pytest.fixture
def desk(acting_as, reviewer):
    cache.clear()
    return acting_as(reviewer)


@pytest.fixture
def read(desk):
    def words(request):
        page = desk.get(request.get_absolute_url()).text
        return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())

    return words


def state_of(request):
    return Request.objects.get(pk=request.pk).state


@pytest.mark.parametrize("page", ["/", "/banner/", "/requests/{}/"])
def test_a_pause_reaches_an_open_page(desk, approved, admin, page):
    page = page.format(approved().id)
    stamp = {"Clauz3-Stamp": desk.get(page).context["stamp"]}
    brakes.pause(admin)
    paused = desk.get(page, headers=stamp)
    assert "All runs are paused" in paused.text and "Waiting for a worker" not in paused.text
    brakes.resume(admin)
    resumed = desk.get(page, headers={"Clauz3-Stamp": paused.context["stamp"]})
    assert resumed.status_code == 200 and "paused" not in resumed.text


def test_the_banner_does_not_take_a_form_away_from_someone_signed_out(client):
    polled = client.get("/banner/", headers={"HX-Request": "true"})
    assert (polled.status_code, "HX-Refresh" in polled) == (204, False)


def test_the_terminal_is_told_of_a_pause(api, approved, admin):
    request = approved()
    assert list(report.progress(api.fetch(f"requests/{request.id}").json())) == []
    brakes.pause(admin)
    [line] = report.progress(api.fetch(f"requests/{request.id}").json())
    assert "paused all runs" in line


@pytest.mark.parametrize("brake", ["suspend", "take a tool"])
def test_lifting_a_brake_does_not_bring_an_approval_back(commits, approved, agent, admin, brake):
    brakes.pause(admin)
    request = approved()
    if brake == "suspend":
        brakes.suspend(agent, admin), brakes.reinstate(agent, admin)
    else:
        for agent.tools in [], None:
            tokens.save_agent(agent, by=admin)
    brakes.resume(admin), tasks.run(request.id)
    assert state_of(request) == "failed"


def test_the_sweeper_fails_one_that_was_missed(approved, agent, admin):
    request = approved()
    brakes.suspend(agent, admin)  # in a test's transaction, nothing follows a commit
    sweeper.sweep()
    assert state_of(request) == "failed"


def test_a_suspended_agents_requests_are_marked_and_not_counted(desk, proved, agent, admin):
    proved(), brakes.suspend(agent, admin)
    page = desk.get("/?tab=agent")
    assert page.context["waiting_for_me"] == 0 and "agent suspended" in page.text
    assert desk.get("/next/")["Location"] == "/"


def test_a_page_past_the_end_is_the_last(desk, proved, monkeypatch):
    monkeypatch.setattr("approvals.web.pages.inbox.views.PAGE_SIZE", 2)
    *_, last = (proved() for _ in range(3))
    page = desk.get("/?page=999").context["page"]
    assert (page.rows, page.previous, page.next) == ([last], 1, None)


def test_a_deny_rule_that_comes_and_goes(commits, read, proved, rule, admin, reviewer, monkeypatch):
    request, sent = proved(), []
    monkeypatch.setattr(dispatch, "send", lambda task, pk: sent.append(task))
    denying = rule(("email.at_most", 0), name="quiet", action="deny")
    assert "The rules have changed" in read(request) and "The rules have changed" in read(request)
    assert sent == [dispatch.PROVE_AGAIN]
    tasks.prove_again(request.id)
    assert 'cannot be approved: the rule "quiet" now denies it' in read(request)
    with pytest.raises(Conflict, match="now denies it"):
        review.decide(request.id, reviewer, "approve", digest=request.digest)

    versions.delete(denying, admin)
    assert "quiet" not in read(request)
    review.decide(request.id, reviewer, "approve", digest=request.digest)


def test_a_second_look_does_not_stand_in_for_the_check_before_a_run(proved, rule, reviewer):
    request = proved()
    rule(("email.at_most", 0), name="quiet", action="deny")
    review.decide(request.id, reviewer, "approve", digest=request.digest)
    tasks.prove_again(request.id), tasks.run(request.id)
    assert state_of(request) == "failed"


def test_a_new_approve_rule_leaves_it_to_a_person(read, proved, rule):
    request = proved()
    rule(("email.at_most", 1))
    tasks.prove_again(request.id)
    assert "it was already waiting" in read(request) and "Approved by" not in read(request)
    assert state_of(request) == "pending"


def test_a_cap_that_is_raised(read, desk, proved, rule, budget):
    rule(("bank.max_spend", 500), tools=["bank.withdraw"]), budget(100)
    request = proved(WITHDRAWS)
    assert "$100 of $100 left. This would take up to $300." in read(request)
    assert "Only an admin can override" in read(request)
    assert 'id="approve"' not in desk.get(request.get_absolute_url()).text
    budget(1000)
    assert "100 left" not in read(request) and "it was already waiting" in read(request)
    assert 'id="approve"' in desk.get(request.get_absolute_url()).text


def test_the_first_of_two_may_approve_what_an_admin_must_override(desk, proved, budget, policy):
    budget(100), policy(approvals=2)
    assert 'id="approve"' in desk.get(proved(WITHDRAWS).get_absolute_url()).text


def test_a_policy_that_is_eased(read, proved, policy, reviewer):
    policy(approvals=2)
    request = proved()
    review.decide(request.id, reviewer, "approve", digest=request.digest)
    assert "once more" not in read(request)
    policy(approvals=1)
    assert "Approve it once more" in read(request)


def test_a_question_after_anothers_rejection_is_not_sent(desk, proved, admin):
    request = proved()
    asking = {"decision": "request_info", "digest": request.digest, "comment": "Why?"}
    desk.post(request.get_absolute_url(), asking)
    review.decide(request.id, admin, "reject", digest=request.digest, comment="No.")
    page = desk.post(request.get_absolute_url(), asking)
    assert page.status_code == 409 and "Your comment was not sent" in page.text


def test_a_link_leads_past_an_unproved_revision(desk, proved, agent):
    first = last = proved()
    for source in OVERSPENDS, HELLO:
        last = submission.submit(agent, program=source, inputs={}, intent="", parent=last.id)
        tasks.prove(last.id)
    assert f'<a href="{last.get_absolute_url()}">a revision' in desk.get(f"/requests/{first}/").text


def test_a_call_that_will_fail_is_said_before_the_decision(desk, read, proved):
    request = proved(program('send_email("zoë@example.com", "")'))
    before = read(request).partition("Your decision")[0]
    assert "A call will fail" in before and "has a letter that is not ASCII" in before
    assert "a call will fail" in (inbox := desk.get("/").text) and "unusual address" in inbox
