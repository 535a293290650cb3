import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from approvals.governance.rules import analysis
from approvals.models import Rule, RuleAnalysis, Trial
from approvals.workers import tasks

ANN, BOB = "ann@example.com", "bob@example.com"
TO_ANN, TO_BOTH = ("email.only", [ANN]), ("email.only", [ANN, BOB])
ONCE, TWICE = ("email.at_most", 1), ("email.at_most", 2)


def found():
    job = analysis.current()
    while not RuleAnalysis.objects.get().finished_at:
        tasks.analyse_rules(job.pk)
    job.refresh_from_db()
    assert not job.error
    return job.findings


def notes():
    return {name: " ".join(each["notes"]) for name, each in found().items() if each["notes"]}


def test_a_rule_that_another_makes_redundant(rule):
    rule(TO_ANN, ONCE, name="narrow")
    rule(TO_BOTH, TWICE, name="wide")
    assert notes() == {"narrow": 'It is redundant: "wide" approves all that it does.'}


@pytest.mark.parametrize(
    "wide",
    [{"agents": ["mailer"]}, {"expires_at": "2099-01-01T00:00:00Z"}, {"enabled": False}],
)
def test_not_if_the_other_is_for_fewer_agents_or_less_time(rule, agent, wide):
    rule(TO_ANN, ONCE, name="narrow")
    rule(TO_BOTH, TWICE, name="wide", **wide)
    assert notes() == {}


def test_a_deny_rule_that_a_stricter_one_makes_redundant(rule):
    rule(TO_ANN, name="strict", action="deny")
    rule(TO_BOTH, name="lax", action="deny")
    assert notes() == {"lax": 'It is redundant: "strict" denies all that it does.'}


@pytest.mark.parametrize(
    ("denial", "beaten"),
    [([], True), ([("email.never", [ANN])], True), ([("email.never", [BOB])], False)],
)
def test_an_approve_rule_that_a_deny_rule_always_beats(rule, denial, beaten):
    rule(TO_ANN)
    rule(*denial, name="ban", action="deny")
    said = 'It never approves a call: whatever it allows is denied by "ban".'
    assert notes() == ({"mail": said} if beaten else {})


def test_a_rule_that_nothing_can_satisfy(rule):
    rule(TO_ANN, ("email.only_domain", "example.org"))
    assert notes()["mail"].startswith("No call of its tools can keep to its clauses")


@pytest.mark.parametrize(
    ("action", "before", "after", "change"),
    [
        ("approve", [TO_ANN], [TO_BOTH], "more"),
        ("approve", [TO_ANN], [TO_ANN, ONCE], "less"),
        ("approve", [ONCE], [("calls.at_most", "email.send_email", 1), TWICE], "same"),
        ("approve", [TO_ANN, TWICE], [TO_BOTH, ONCE], "both"),
        ("approve", [ONCE], [ONCE, ("email.unique_recipients",)], None),
        ("deny", [TO_ANN], [TO_BOTH], "more"),
        ("deny", [TO_ANN], [], "less"),
    ],
)
def test_what_an_edit_changes(rule, action, before, after, change):
    rule(*before, action=action)
    assert found()["mail"]["change"] is None
    rule(*after, action=action)
    assert found()["mail"]["change"] == change


def test_a_change_of_a_list_is_analysed_again(rule, named_list):
    named_list(ANN)
    rule(("email.only", {"$list": "phonebook"}), name="listed")
    rule(TO_BOTH, name="two")
    assert notes().keys() == {"listed"}
    named_list(ANN, BOB, "cy@example.com")
    assert notes().keys() == {"two"}


def test_the_pages_say_it_once_it_is_known(rule, acting_as, admin):
    desk = acting_as(admin)
    rule(TO_BOTH, name="wide")
    rule(TO_BOTH, ONCE)
    url = rule(TO_ANN, ONCE).get_absolute_url()
    assert 'hx-select="#findings"' in desk.get(url).text
    found()
    page = desk.get(url).text
    assert "It allows less than its last version." in strip_tags(page)
    assert 'hx-select="#findings"' not in page
    assert "It is redundant" in desk.get("/rules/").text


def test_a_trial_says_it_before_anything_is_saved(rule, acting_as, admin):
    saved, desk = rule(ONCE), acting_as(admin)
    form = {"name": "mail", "action": "approve", "tools": ["email.send_email"], "version": 1}
    form |= {"clauses.0.contract": "email.at_most", "clauses.0.args.count": "2"}
    desk.post(saved.get_absolute_url(), form | {"irreversible_ok": "on", "do": "try"})
    tasks.try_rule(Trial.objects.get().pk)
    page = desk.get(reverse("trial", args=[Trial.objects.get().pk])).text
    assert "It allows more than the saved rule." in strip_tags(page)
    assert Rule.objects.get().version == 1
