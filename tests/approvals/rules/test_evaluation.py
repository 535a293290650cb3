from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.base.layers import catalogue
from approvals.base.signing import public_keys
from approvals.governance import versions
from approvals.models import AuditEvent, Rule
from prover import supervised
from records.receipts import Receipt
from tests.harness.sources import HELLO, TWO_EMAILS, program

PHONEBOOK = ("email.only", {"$list": "phonebook"})
MAIL = 'send_email("jie@example.com", "Hi")'
BOTH = ["email.send_email", "bank.withdraw"]


def withdrawing(amount):
    return program(f'withdraw("checking", {amount})')


def test_a_rule_approves_whatever_the_agent_chose_to_state(rule, named_list, proved):
    named_list("ann@example.com")
    listed = named_list("ann@example.com", "jie@example.com")
    rule(PHONEBOOK, ("email.at_most", 1))
    request = proved(program(MAIL))
    receipt = Receipt.verify(request.receipt.jws, public_keys())
    assert (request.state, receipt.guarantees) == ("approved", [])
    assert receipt.approved_by == {"kind": "rule", "name": "mail", "version": 1}
    assert receipt.rules[0]["lists"] == {"phonebook": {"version": 2, "digest": listed.digest}}
    assert '"kind":"rule"' in AuditEvent.objects.get(kind="request.approved").content


def test_the_agent_never_sees_a_list(rule, named_list, proved, api):
    named_list("secret@example.com", "ann@example.com")
    rule(PHONEBOOK, action="deny", reason="Ask the office.")
    request = proved(HELLO)
    assert request.state == "rejected"
    assert request.reason == (
        'The rule "mail" denies it. Not proved: Emails go only to entries of the list "phonebook".'
        " Ask the office."
    )
    assert "secret@" not in api.fetch(f"requests/{request.id}").text


def test_a_rule_about_email_does_not_approve_a_withdrawal(rule, proved):
    rule(("email.at_most", 1))
    for source in withdrawing(5), program(MAIL, 'if False: withdraw("checking", 5)'):
        assert proved(source).state == "pending"


def test_the_nearest_rule_says_what_was_missing(rule, proved):
    rule(("email.at_most", 0), ("email.only_domain", "example.org"), name="far")
    rule(("email.at_most", 1), ("email.only_domain", "example.com"), name="near")
    rule(("bank.max_spend", 1), name="about something else", tools=["bank.withdraw"])
    nearest = proved(TWO_EMAILS).ruling["rule"]
    unproved = [each["text"] for each in nearest["clauses"] if not each["proved"]]
    assert (nearest["name"], unproved) == ("near", ["Sends at most 1 email."])
    nearest = proved(program(MAIL, 'withdraw("card", 2)')).ruling["rule"]
    assert (nearest["name"], nearest["tools"]) == ("near", ["bank.withdraw"])


@pytest.mark.parametrize(("amount", "state"), [(50, "approved"), (51, "rejected")])
def test_deny_wins(rule, proved, amount, state):
    rule(("bank.max_spend", 100), name="a small sum", tools=["bank.withdraw"])
    rule(("bank.max_spend", 50), name="too much", action="deny", tools=[])
    assert proved(withdrawing(amount)).state == state


def test_a_deny_rule_with_no_clause_bans_its_tools(rule, proved):
    rule(action="deny", tools=["bank.withdraw"])
    assert proved(HELLO).state == "pending"
    assert proved(withdrawing(0)).reason.endswith("It allows no use of bank.withdraw.")


def test_clauses_are_proved_of_loops_that_promise_nothing(rule, proved):
    body = ["left = 90", 'while left >= 10 and balance("card") > 0:']
    source = program(*body, '    withdraw("card", 10)', "    left -= 10")
    tools = ["bank.withdraw", "bank.balance"]
    rule(("bank.max_spend", 89), tools=tools)
    assert proved(source).state == "pending"
    rule(("bank.max_spend", 90), ("bank.withdrawals_at_most", 9), tools=tools)
    assert proved(source).state == "approved"


@pytest.mark.parametrize("action", ["deny", "approve"])
def test_a_rule_that_errs_sends_the_request_to_a_person(rule, proved, action):
    rule(("email.at_most", 1), name="good")
    rule(("email.at_most", 1), name="misspelt", action=action)
    misspelt = [{"contract": "email.at_mots", "args": {"count": 1}}]
    Rule.objects.filter(name="misspelt").update(clauses=misspelt)
    request = proved()
    assert request.state == "pending"
    assert "Did you mean email.at_most?" in request.ruling["doubts"][0]


def test_a_deny_rule_whose_tool_is_gone_is_not_skipped(rule, proved):
    rule(("email.at_most", 1))
    rule(name="ban", action="deny")
    Rule.objects.filter(name="ban").update(tools=["email.send"])
    assert proved().state == "pending"


def test_a_tool_that_became_irreversible_needs_the_tick(rule, proved):
    rule(("email.at_most", 1))
    Rule.objects.update(irreversible_ok=False)
    assert proved().state == "pending"


def test_no_answer_about_clauses_neither_approves_nor_denies(rule, proved, monkeypatch):
    rule(("email.at_most", 1))
    rule(("email.at_most", 0), name="none", action="deny")
    proof = supervised.prove(HELLO, catalogue(), {})
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *_: (proof, None))
    request = proved()
    assert (request.state, len(request.ruling["doubts"])) == ("pending", 2)


def test_only_rules_in_force_for_this_agent_count(rule, proved, rival, admin, later):
    clause = ("email.at_most", 1)
    rule(clause, name="for another", agents=[rival.name])
    rule(clause, name="draft", draft=True)
    versions.switch(rule(clause, name="off"), admin, on=False)
    rule(clause, name="for an hour", expires_at=timezone.now() + timedelta(hours=1))
    assert proved().receipt.approved_by["name"] == "for an hour"
    later(hours=1)
    assert proved().state == "pending"


def test_a_list_that_is_off_approves_nothing_and_denies_nothing(rule, named_list, proved):
    named_list("jie@example.com", enabled=False)
    rule(PHONEBOOK)
    assert proved().ruling["rule"]["idle_lists"] == ["phonebook"]
    rule(("email.at_most", 1), name="other")
    assert proved().state == "approved"
    rule(PHONEBOOK, name="strangers", action="deny")
    assert proved().state == "pending"
