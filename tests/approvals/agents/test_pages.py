import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.lifecycle import brakes
from approvals.models import Agent, AuditEvent, Pause
from approvals.services.agents import tokens
from approvals.web.pages.agents import history
from tests.harness.sources import PAYS_THE_CARD

MAIL = ["email.send_email"]


def logged():
    return [(each.kind, json.loads(each.content).get("tools")) for each in AuditEvent.objects.all()]


def form_of(client, agent, **changes):
    seen = client.get(agent.get_absolute_url()).context["form"]["seen"].value()
    return {"seen": seen, "owner": agent.owner_id, "reach": "some", "tools": MAIL, **changes}


def test_an_agent_is_created_and_changed_with_its_tools_on_record(desk, owner):
    form = {"name": "new", "owner": owner.pk, "reach": "some", "tools": MAIL}
    assert "May use only" in desk.post("/agents/new/", form, follow=True).text
    agent = Agent.objects.get(name="new", owner=owner)
    desk.post(agent.get_absolute_url(), form_of(desk, agent))  # changes nothing
    page = desk.post(agent.get_absolute_url(), form_of(desk, agent, reach="all"), follow=True)
    assert Agent.objects.get().tools is None
    assert logged() == [("agent.created", MAIL), ("agent.changed", None)]
    assert "Created (owned by otto; may use email.send_email)" in page.text


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"name": "mailer"}, "already an agent called mailer"),
        ({"name": "a b"}, "only letters, digits"),
        ({"owner": 0}, "valid choice"),
        ({"tools": [*MAIL, "bank.rob"]}, "bank.rob is not one of"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_ticked(desk, agent, wrong, cause):
    form = {"name": "bot", "owner": agent.owner_id, "reach": "some", "tools": MAIL}
    page = desk.post("/agents/new/", form | wrong)
    assert (page.status_code, Agent.objects.count()) == (400, 1)
    assert cause in page.text and MAIL[0] in page.context["form"]["tools"].value()


def test_a_stale_form_cannot_give_back_tools(desk, agent):
    stale = form_of(desk, agent, reach="all")
    desk.post(agent.get_absolute_url(), form_of(desk, agent))
    assert "Someone changed mailer" in desk.post(agent.get_absolute_url(), stale).text
    assert Agent.objects.get().tools == MAIL


def test_saving_an_old_copy_does_not_lift_a_suspension(agent, admin):
    brakes.suspend(agent, admin)
    tokens.save_agent(agent, by=admin)
    assert Agent.objects.get().suspended_at


@pytest.mark.parametrize(("tools", "layers"), [(MAIL, {"email"}), ([], set())])
def test_the_api_lists_only_its_tools_and_what_goes_with_them(api, desk, tools, layers):
    Agent.objects.update(tools=tools)
    body = api.fetch("tools").json()
    assert [each["id"] for each in body["tools"]] == tools
    assert {each["name"] for each in body["layers"]} == layers
    assert {each["layer"] for each in body["contracts"]} == (layers and {*layers, "calls"})
    assert "bank.withdraw" in desk.fetch("tools").text


def test_an_owner_can_suspend_their_own_and_widen_nothing(keeper, desk, agent, admin):
    other = Agent.objects.create(name="not-theirs", owner=admin)
    index, own = keeper.get("/agents/").text, agent.get_absolute_url()
    assert "mailer" in index and "not-theirs" not in index and "Pause all" not in index
    assert keeper.post(f"/agents/{other.pk}/status/", {"to": "suspended"}).status_code == 404
    assert keeper.post(own, form_of(keeper, agent)).status_code == 403
    assert keeper.post(f"{own}tokens/", {"days": 1}).status_code == 403

    assert "Reinstate<" not in keeper.post(f"{own}status/", {"to": "suspended"}, follow=True).text
    assert keeper.post(f"{own}status/", {"to": "active"}).status_code == 403
    desk.post(f"{own}status/", {"to": "active"})
    assert list(AuditEvent.objects.exclude(kind="access.refused").values_list("kind", "actor")) == [
        ("agent.suspended", "person:otto"),
        ("agent.reinstated", "person:adam"),
    ]


def test_an_auditor_gets_no_controls(acting_as, auditor, agent):
    token, _ = tokens.issue(agent, by=None)
    page = acting_as(auditor).get(agent.get_absolute_url()).text.partition("<main")[2]
    assert token.prefix in page and "<form" not in page


def test_an_agent_whose_owner_is_deactivated_stays_suspended(desk, agent, owner):
    brakes.suspend(agent, None)
    owner.is_active = False
    owner.save()
    page = desk.post(f"/agents/{agent.pk}/status/", {"to": "active"}, follow=True)
    assert "Give it another first" in page.text and Agent.objects.get().suspended_at


def test_history_has_only_what_the_viewer_may_see(keeper, desk, agent, proved):
    good, refuted, address = proved(), proved(PAYS_THE_CARD), agent.get_absolute_url()
    assert good.id in keeper.get(address).text and refuted.id not in keeper.get(address).text
    assert refuted.id in desk.get(address).text


def test_history_is_paged_without_counting(desk, agent, submitted):
    oldest, *_ = [submitted() for _ in range(history.PAGE_SIZE + 1)]
    with CaptureQueriesContext(connection) as queries:
        first = desk.get(agent.get_absolute_url()).text
    assert not [each for each in queries if "COUNT(" in each["sql"]]
    assert oldest.id not in first and "?requests=2" in first
    assert oldest.id in desk.get(agent.get_absolute_url(), {"requests": 2, "events": "x"}).text


def test_pausing_and_resuming(desk):
    for to, paused in ("paused", 1), ("paused", 1), ("nonsense", 1), ("running", 0):
        page = desk.post("/pause/", {"to": to}, follow=True)
        assert (page.redirect_chain, Pause.objects.count()) == ([("/agents/", 302)], paused)
        assert ("Resume runs" if paused else "Pause all runs") in page.text
    assert [kind for kind, _ in logged()] == ["runs.paused", "runs.resumed"]


def test_the_admin_site_shows_tools_and_suspension(desk, agent):
    Agent.objects.update(tools=MAIL)
    listed = desk.get("/admin/approvals/agent/").text
    assert MAIL[0] in listed and "Suspended at" in listed
