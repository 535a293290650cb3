"""What the editors of rules, lists, budgets, policies and routes have in common."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from approvals.governance.rules import transfer
from approvals.models import Policy, Route

TOOL = "gateway.accounts.forward"


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.mark.parametrize("kind", ["rules", "lists", "budgets", "policies", "routes"])
def test_an_expiry_names_its_zone_and_cannot_be_past(desk, settings, kind):
    settings.TIME_ZONE = "America/Los_Angeles"
    assert "Expires (America/Los_Angeles time)" in desk.get(f"/{kind}/new/").text
    refused = desk.post(
        f"/{kind}/new/", {"name": "x", "expires_at": "2020-01-02T03:04", "do": "save"}
    )
    assert "2 Jan 2020, 03:04 PST has already passed." in refused.text


def test_an_expiry_is_read_in_that_zone_and_shown_in_versions(desk, settings):
    settings.TIME_ZONE = "America/Los_Angeles"
    typed = {"name": "p", "approvals": 1, "expires_at": "2099-01-02T03:04"}
    page = desk.post("/policies/new/", typed, follow=True)
    assert Policy.objects.get().expires_at == datetime(2099, 1, 2, 11, 4, tzinfo=UTC)
    assert "Until 2 Jan 2099, 03:04 PST." in page.text.partition('id="versions"')[2]


def test_what_has_expired_can_be_edited_and_keeps_its_expiry(desk, policy):
    old = policy(expires_at=timezone.now() - timedelta(days=1))
    typed = {"approvals": 3, "version": 1, "expires_at": f"{old.expires_at:%Y-%m-%dT%H:%M}"}
    desk.post(old.get_absolute_url(), typed)
    assert Policy.objects.values_list("approvals", "expires_at").get() == (3, old.expires_at)


def delete(desk, thing):
    form = {"to": "deleted", "version": thing.version}
    return desk.post(f"{thing.get_absolute_url()}status/", form, follow=True).text


@pytest.mark.parametrize("user", ["tool", "contract", "argument", "budget", "policy"])
def test_a_route_in_use_cannot_be_deleted(desk, route, rule, budget, policy, user):
    used, spare = route(), route("account")
    denying = {"name": "it", "action": "deny"}
    using = {
        "tool": lambda: rule(tools=[TOOL], **denying),
        "contract": lambda: rule(("gateway.accounts.only_methods", ["GET"]), tools=[], **denying),
        "argument": lambda: rule(("calls.at_most", TOOL, 1), tools=[], **denying),
        "budget": lambda: budget(1, "it", tools=[TOOL], sum=""),
        "policy": lambda: policy("it", tools=[TOOL]),
    }[user]()
    assert f"used by the {using.KIND} &quot;it&quot;" in delete(desk, used)
    assert f'href="{using.get_absolute_url()}"' in desk.get(used.get_absolute_url()).text
    delete(desk, spare)
    assert list(Route.objects.all()) == [used]
    delete(desk, using), delete(desk, used)
    assert not Route.objects.exists()


def test_a_list_in_use_cannot_be_deleted(desk, rule, named_list):
    listed = named_list("ann@example.com")
    rule(("email.only", {"$list": "phonebook"}))
    assert "used by the rule &quot;mail&quot;" in delete(desk, listed)


def test_an_old_version_of_a_list_shows_its_entries(desk, named_list, acting_as, reviewer):
    named_list("zoë@example.com", "<b>")
    listed = named_list("ann@example.com")
    first = f"{listed.get_absolute_url()}versions/1/"
    assert first in desk.get(listed.get_absolute_url()).text
    page = desk.get(first).text
    assert "@example.com" in page and "&lt;b&gt;" in page and "ann@" not in page
    assert desk.get(first.replace("/versions/1/", "/versions/3/")).status_code == 404
    assert acting_as(reviewer).get(first).status_code == 403


def test_an_import_says_that_it_widens_a_rule(desk, rule, agent):
    rule(("email.at_most", 1), agents=["mailer"])
    exported = json.loads(transfer.export())
    exported["rules"][0]["agents"] = []
    page = desk.post("/rules/import/", {"text": json.dumps(exported)}).text
    assert "<ins>every agent</ins>" in page
