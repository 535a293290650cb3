"""Rules, and programs that may raise."""

import json

import pytest
from django.utils.html import strip_tags

from approvals.governance.rules import transfer
from approvals.models import AuditEvent, Rule, Trial
from approvals.workers import tasks
from tests.harness.sources import STOPS_EARLY, STOPS_PARTWAY

ONE_MAIL = ("email.at_most", 1)
TOOLS = ["email.send_email", "bank.balance"]
FORM = {
    "name": "mail",
    "action": "approve",
    "tools": TOOLS,
    "irreversible_ok": "on",
    "clauses.0.contract": "email.at_most",
    "clauses.0.args.count": "1",
}


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


def words(response):
    return " ".join(strip_tags(response.text).split())


@pytest.mark.parametrize(
    ("source", "ticked", "state"),
    [
        pytest.param(STOPS_EARLY, False, "approved", id="early"),
        pytest.param(STOPS_PARTWAY, False, "pending", id="partway"),
        pytest.param(STOPS_PARTWAY, True, "approved", id="partway and ticked"),
    ],
)
def test_only_a_tick_approves_a_stop_after_a_change(rule, proved, source, ticked, state):
    rule(ONE_MAIL, tools=TOOLS, partway_ok=ticked)
    assert proved(source).state == state
    assert '"verdict":"bounded"' in AuditEvent.objects.get(kind=f"request.{state}").content


def test_the_tick_excuses_no_clause(rule, proved):
    rule(("email.at_most", 0), tools=TOOLS, partway_ok=True)
    assert proved(STOPS_PARTWAY).state == "pending"


def test_a_rule_without_the_tick_does_not_hide_one_with_it(rule, proved):
    rule(ONE_MAIL, tools=TOOLS, name="a strict one")
    rule(ONE_MAIL, tools=TOOLS, name="lenient", partway_ok=True)
    assert proved(STOPS_PARTWAY).receipt.approved_by["name"] == "lenient"


def test_the_page_says_why_the_rule_did_not_approve(rule, proved, desk):
    rule(ONE_MAIL, tools=TOOLS)
    text = words(desk.get(proved(STOPS_PARTWAY).get_absolute_url()))
    assert "It can stop partway, at line 9. not allowed by the rule" in text


@pytest.mark.parametrize(("most", "state"), [(0, "rejected"), (1, "pending")])
def test_a_deny_rule_goes_by_its_clauses_alone(rule, proved, most, state):
    rule(("email.at_most", most), action="deny")
    assert proved(STOPS_PARTWAY).state == state


def test_nothing_runs_once_the_tick_is_taken_away(rule, proved, outbox):
    rule(ONE_MAIL, tools=TOOLS, partway_ok=True)
    request = proved(STOPS_PARTWAY)
    rule(ONE_MAIL, tools=TOOLS)
    tasks.run(request.id)
    request.refresh_from_db()
    assert (request.state, outbox()) == ("failed", [])
    assert "no longer approves it" in request.reason


@pytest.mark.parametrize(("tick", "fate"), [("", "sent to a person"), ("on", "approved")])
def test_a_trial_heeds_the_tick(desk, tick, fate):
    form = FORM | {"do": "try", "program": STOPS_PARTWAY, "partway_ok": tick}
    page = desk.post("/rules/new/", form)["Location"]
    tasks.try_rule(Trial.objects.get().pk)
    assert f"By this rule alone, the program is {fate}" in words(desk.get(page))


def test_the_tick_is_a_new_version_and_is_read_back(desk):
    desk.post("/rules/new/", FORM | {"do": "save"})
    url = Rule.objects.get().get_absolute_url()
    assert "It does not approve a program that can stop partway." in words(desk.get("/rules/"))
    desk.post(url, FORM | {"do": "save", "version": 1, "partway_ok": "on"})
    assert Rule.objects.values_list("version", "partway_ok").get() == (2, True)
    assert "even if the program can stop partway" in words(desk.get("/rules/"))
    assert desk.get(url).context["form"]["partway_ok"].value() is True


def test_an_export_of_the_first_release_imports_with_the_tick_off(rule):
    rule(ONE_MAIL, partway_ok=True)
    document = json.loads(transfer.export())
    assert document["rules"][0].pop("partway_ok") is True
    [change] = transfer.plan(json.dumps(document)).changes
    assert change.differences == [("partway_ok", "true", "false")]

    # As with any export, a rule that a layer has broken since blocks nothing if it is unchanged.
    Rule.objects.update(partway_ok=False, tools=["gone.tool"])
    document["rules"][0]["tools"] = ["gone.tool"]
    assert transfer.plan(json.dumps(document)).unchanged == ["mail"]
