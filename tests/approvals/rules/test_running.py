"""What a rule's approval rested on is checked again, before the run and at each call."""

from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.governance import versions
from approvals.lifecycle import review
from approvals.models import Rule
from approvals.workers import tasks
from prover import supervised
from tests.harness.sources import TWO_EMAILS

PHONEBOOK = ("email.only", {"$list": "phonebook"})


def run(request):
    tasks.run(request.id)
    request.refresh_from_db()
    return request


@pytest.fixture
def waiting(rule, named_list, proved):
    named_list("jie@example.com")
    rule(PHONEBOOK, expires_at=timezone.now() + timedelta(minutes=10))
    request = proved()
    assert request.state == "approved"
    return request


def test_it_runs_with_no_person(waiting, outbox):
    assert (run(waiting).state, len(outbox())) == ("succeeded", 1)


@pytest.mark.parametrize(
    "change", ["off", "deleted", "expired", "tightened", "struck off", "list off", "denied"]
)
def test_nothing_runs_once_the_rule_no_longer_approves(
    waiting, change, rule, named_list, admin, later, outbox
):
    rule(("email.at_most", 5), name="would approve it too")
    {
        "off": lambda: versions.switch(Rule.objects.get(name="mail"), admin, on=False),
        "deleted": lambda: versions.delete(Rule.objects.get(name="mail"), admin),
        "expired": lambda: later(minutes=10),
        "tightened": lambda: rule(PHONEBOOK, ("email.content_length_at_most", 3)),
        "struck off": lambda: named_list("ann@example.com"),
        "list off": lambda: named_list("jie@example.com", enabled=False),
        "denied": lambda: rule(name="ban", action="deny"),
    }[change]()
    assert (run(waiting).state, outbox()) == ("failed", [])
    assert 'the rule "mail" no longer approves it' in waiting.reason


def test_a_change_that_still_approves_it_does_no_harm(waiting, rule, named_list):
    named_list("ann@example.com", "jie@example.com")
    rule(PHONEBOOK, ("email.at_most", 1))
    assert run(waiting).state == "succeeded"


@pytest.mark.parametrize("action", ["approve", "deny"])
def test_the_gate_enforces_a_clause_that_was_wrongly_proved(
    rule, named_list, proved, reviewer, monkeypatch, outbox, action
):
    named_list("ann@example.com")
    rule(PHONEBOOK, action=action)
    honest = supervised.prove_and_ask
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *args: (honest(*args)[0], [True]))
    request = proved(TWO_EMAILS)
    if action == "deny":
        review.decide(request.id, reviewer, "approve", digest=request.digest)
    assert (run(request).run.code, len(outbox())) == ("rule-broken", 1)
    assert 'break the rule "mail": Emails go only to entries of the list' in request.reason


@pytest.mark.parametrize(("most", "state"), [(0, "failed"), (1, "succeeded")])
def test_a_new_deny_rule_binds_what_a_person_approved(approved, rule, outbox, most, state):
    request = approved()
    rule(("email.at_most", most), name="ban", action="deny")
    tasks.run(request.id)
    request.refresh_from_db()
    assert (request.state, len(outbox())) == (state, most)
    assert most or 'the rule "ban" now denies it' in request.reason


@pytest.mark.parametrize("trouble", ["no answer", "list off"])
def test_nothing_runs_if_a_new_deny_rule_cannot_be_checked(
    approved, rule, named_list, monkeypatch, outbox, trouble
):
    request = approved()
    named_list("jie@example.com")
    rule(PHONEBOOK, name="ban", action="deny")
    if trouble == "list off":
        named_list("jie@example.com", enabled=False)
    else:
        honest = supervised.prove_and_ask
        monkeypatch.setattr(supervised, "prove_and_ask", lambda *args: (honest(*args)[0], None))
    assert (run(request).state, outbox()) == ("failed", [])
    assert 'The rule "ban" could not be checked.' in request.reason
