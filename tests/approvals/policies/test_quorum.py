import itertools

import pytest
from django.contrib.auth.models import User

from approvals.base.errors import Refusal
from approvals.governance.policies import quorum, visibility
from approvals.lifecycle import review
from approvals.models import Agent, AuditEvent, Policy, Receipt, Request
from approvals.web.pages.inbox.queues import queues_of
from approvals.workers import tasks
from tests.harness.sources import HELLO, program

BOTH = program('send_email("jie@example.com", "Paid")', 'withdraw("checking", 5)')


def vote(request, who, choice="approve", **more):
    """The request's state afterwards, or the refusal's code."""
    try:
        review.decide(request.id, who, choice, digest=request.digest, **more)
    except Refusal as refusal:
        return refusal.code
    return Request.objects.get(pk=request.id).state


def test_one_person_counts_once(policy, proved, reviewer, admin):
    policy(approvals=2)
    request = proved()
    assert [vote(request, each) for each in (reviewer, reviewer, admin)] == [
        "pending",
        "already-approved",
        "approved",
    ]
    signed = Receipt.objects.get().approved_by
    assert (signed["people"], signed["policies"]) == (["rita", "adam"], {"two": 1})
    assert AuditEvent.objects.get(kind="vote.cast").actor == "person:rita"


def test_twenty_approvals_at_once_make_one_receipt_of_two(policy, proved, person, race):
    policy(approvals=2)
    request, people = proved(), [person(f"r{n}", "reviewer") for n in range(20)]
    assert race(20, lambda n: vote(request, people[n])).count("wrong-state") == 18
    assert len(Receipt.objects.get().approved_by["people"]) == 2


def test_a_barred_owner_cannot_approve_even_as_admin(policy, proved, admin, reviewer):
    Agent.objects.update(owner=admin)
    assert vote(proved(), admin) == "approved"
    policy(owner_barred=True)
    request = proved()
    assert [vote(request, each) for each in (admin, reviewer)] == ["may-not-approve", "approved"]
    assert vote(proved(), admin, "reject") == "rejected"


def test_every_policy_that_applies_must_be_met(policy, proved, person, reviewer, admin):
    money, mail = person("m", "reviewer", "finance"), person("p", "reviewer", "press")
    policy("money", tools=["bank.withdraw"], group="finance")
    policy("mail", tools=["email.send_email"], group="press")
    policy("another's", agents=["rival"], approvals=9)
    request = proved(BOTH)
    assert [vote(request, each) for each in (reviewer, admin, person("x", "finance"))] == [
        "forbidden",
        "may-not-approve",
        "forbidden",
    ]
    assert (vote(request, money), vote(request, mail)) == ("pending", "approved")
    assert vote(proved(BOTH), person("both", "reviewer", "finance", "press")) == "approved"


def test_one_rejection_settles_it(policy, proved, reviewer, admin):
    policy(approvals=2)
    request = proved()
    assert (vote(request, reviewer), vote(request, admin, "reject")) == ("pending", "rejected")


def test_an_approval_can_be_withdrawn_until_the_run_starts(policy, proved, ran, reviewer, admin):
    assert vote(ran(), reviewer, "withdraw") == "settled"
    policy(approvals=2)
    request = proved()
    steps = [(admin, "withdraw"), (reviewer, "approve"), (reviewer, "withdraw"), (admin, "approve")]
    assert [vote(request, *each) for each in steps] == ["not-approved", *["pending"] * 3]
    assert (vote(request, reviewer), vote(request, admin, "withdraw")) == ("approved", "cancelled")
    tasks.run(request.id)
    assert not hasattr(Request.objects.get(pk=request.id), "run")


def test_an_approval_lapses_with_its_givers_role(policy, proved, reviewer, admin):
    policy(approvals=2)
    request = proved()
    vote(request, reviewer)
    User.objects.filter(pk=reviewer.pk).update(is_active=False)
    assert vote(request, admin) == "pending"


def test_after_a_policy_is_eased_an_approver_can_finish(policy, proved, reviewer):
    policy(approvals=2)
    request = proved()
    vote(request, reviewer)
    policy(approvals=1)
    assert list(queues_of(reviewer).of("me")) == [request]
    assert vote(request, reviewer) == "approved"


def test_an_admins_override_waits_for_the_second_approval(
    policy, budget, proved, admin, reviewer, acting_as
):
    policy(approvals=2), budget(1)
    request = proved(BOTH)
    assert vote(request, admin) == "over-budget"
    assert vote(request, admin, override_budget=True, comment="Rent is due.") == "pending"
    page = acting_as(reviewer).get(request.get_absolute_url()).text
    assert "Overridden by adam" in page and "Only an admin" not in page
    assert vote(request, reviewer) == "approved"


@pytest.mark.parametrize("name", ["spending", "freeze"])
def test_an_override_covers_only_the_budgets_as_the_admin_saw_them(
    policy, budget, proved, admin, reviewer, name
):
    policy(approvals=2), budget(1)
    request, override = proved(BOTH), {"override_budget": True, "comment": "Rent is due."}
    vote(request, admin, **override)
    budget(0, name=name)
    assert vote(request, reviewer) == "over-budget"
    assert (vote(request, admin, **override), vote(request, reviewer)) == ("pending", "approved")


def test_nobody_approves_past_a_question_that_they_have_not_seen(proved, admin, reviewer):
    request = proved()
    vote(request, admin, "request_info", comment="Is this fraud?")
    assert [vote(request, reviewer, messages_seen=n) for n in (0, 1)] == ["stale", "approved"]


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"approvals": 2}, "pending"),
        ({"owner_barred": True}, "pending"),
        ({"approvals": 2, "rules_may_approve": True}, "approved"),
        ({"group": "finance"}, "approved"),
        ({"approvals": 2, "tools": ["email.renamed"]}, "pending"),
        ({"approvals": 2, "tools": ["bank.withdraw"]}, "approved"),
    ],
)
def test_a_rule_does_not_bypass_a_strict_policy(policy, rule, proved, fields, state):
    rule(("email.at_most", 1)), policy(**fields)
    assert proved().state == state


def test_nor_one_that_is_made_before_the_run(policy, rule, proved, outbox):
    rule(("email.at_most", 1))
    request = proved()
    policy(approvals=2)
    tasks.run(request.id)
    assert 'the policy "two"' in Request.objects.get().reason and outbox() == []


def test_nor_does_it_approve_while_a_budget_has_lost_its_tool(budget, rule, proved):
    rule(("email.at_most", 1)), budget(5, tools=["email.send"], sum="")
    assert "names a tool that is gone" in proved().ruling["doubts"][0]


def test_a_reviewer_keeps_sight_of_what_they_decided(policy, proved, reviewer):
    decided, _ = proved(), proved()
    vote(decided, reviewer, "reject")
    policy(group="finance")
    assert list(visibility.visible_requests(reviewer)) == [decided]


def test_the_database_and_python_agree_on_whose_request_it_is(proved, person, agent, policy):
    people = [person("a", "reviewer"), person("b", "reviewer", "finance"), person("c", "finance")]
    people.append(person("d", "reviewer", "finance"))
    Agent.objects.update(owner=people[1])
    requests = [proved(each) for each in (HELLO, BOTH, program("pass"))]
    policy(approvals=3)
    vote(requests[1], people[3])
    options = [
        {"tools": ["bank.withdraw"], "group": "finance"},
        {"tools": ["email.send_email"], "owner_barred": True, "approvals": 2},
        {"agents": ["rival"], "group": "legal"},
        {"agents": [agent.name], "group": "finance", "approvals": 2},
    ]
    for chosen in itertools.product((False, True), repeat=len(options)):
        Policy.objects.all().delete()
        for number, fields in enumerate(itertools.compress(options, chosen)):
            policy(f"p{number}", **fields)
        quorums = [quorum.of(Request.objects.get(pk=each.pk)) for each in requests]
        for who in people:
            awaited = {each.request for each in quorums if each.awaits(who)}
            seen = {e.request for e in quorums if e.may_answer(who) or who.pk in e.approvals}
            assert (set(queues_of(who).of("me")), set(visibility.visible_requests(who))) == (
                awaited,
                seen,
            )
