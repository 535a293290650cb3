"""Searching and choosing among 1,234 tools, through the API and the pages."""

import json
from html.parser import HTMLParser

import pytest

from approvals.base import layers
from approvals.models import Agent, Budget, Policy, Rule
from clauz3cli import report
from tests.harness import big_layer


@pytest.fixture(scope="module", autouse=True)
def github(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLAUZ3_LAYERS", big_layer.write(tmp_path_factory.mktemp("big")))
        layers.loaded.cache_clear()
        yield sorted(each for each in layers.loaded().tools if each.startswith("github."))
    layers.loaded.cache_clear()


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


def ids(caller, query, **more):
    return [each["id"] for each in caller.fetch("tools/search", q=query, **more).json()["tools"]]


def test_the_best_match_comes_first(api):
    for query, best in [
        ("close issue", "github.issues_update"),
        ("Closing the ISSUES", "github.issues_update"),
        ("list issues for a repo", "github.issues_list_for_repo"),
        ("deleteBranch", "github.branches_delete"),
        ("github.tags_get_for_org", "github.tags_get_for_org"),
        ("deja", "github.pages_get"),
        ("collab create", "github.collaborators_create"),
        ("send an email", "email.send_email"),
        ("issue *_for_team read-only get", "github.issues_get_for_team"),
    ]:
        assert ids(api, query)[0] == best, query
    assert ids(api, "zebra") == ids(api, "( [ \\") == ids(api, "[*") == []


def test_pages_hold_each_match_once_and_are_short(api, github):
    first = api.fetch("tools/search", q="github.issues_*").json()
    assert (first["total"], first["page"], first["pages"]) == (40, 1, 4)
    found = [each for page in range(1, 6) for each in ids(api, "github.issues_*", page=page)]
    assert found == [each for each in github if each.startswith("github.issues_")]
    for query in "", "close issue", "authenticated installation":
        answer = api.fetch("tools/search", q=query).json()
        assert len(json.dumps(answer)) < 8000 > len("\n".join(report.search(answer, "", "")))
    for wrong in {"page": 0}, {"page": "x"}, {"q": "x" * 201}:
        assert api.fetch("tools/search", **wrong).json()["errors"][0]["field"] in wrong


def test_one_tool_comes_in_full_as_the_whole_answer_has_it(api):
    whole = api.fetch("tools").json()
    assert sum(each["layer"] == "github" for each in whole["tools"]) == big_layer.COUNT
    assert report.too_many_tools(whole)
    assert len("\n".join(report.only_layers(whole, False, ""))) < 8000
    one = api.fetch("tools", id="bank.list_invoices").json()
    assert one["tools"] == [each for each in whole["tools"] if each["id"] == "bank.list_invoices"]
    assert [(each["name"], len(each["rows"])) for each in one["layers"]] == [("bank", 1)]
    assert "bank.max_spend" in {each["id"] for each in one["contracts"]}
    assert api.fetch("tools", id="bank.pay").json()["layers"][0]["rows"] == []
    missing = api.fetch("tools", id="issues_update")
    assert missing.status_code == 404 and "github.issues_update" in missing.json()["detail"]


def test_the_contracts_for_any_tool_go_with_every_answer(api, desk):
    found, whole = api.fetch("tools/search", q="close issue").json(), api.fetch("tools").json()
    assert "  calls.at_most(tool, n)" in report.search(found, "", "")
    one = api.fetch("tools", id="github.issues_update").json()
    for lines in report.tools(one, False), report.only_layers(whole, False, ""):
        assert "from clauz3 import calls\n  at_most(tool: " in "\n".join(lines)
    assert "Never calls …" in desk.get("/tools/", {"q": "close issue"}).text


def test_an_agent_finds_only_what_it_may_use(api):
    Agent.objects.update(tools=["github.pulls_update"])
    assert ids(api, "close issue") == ids(api, "") == ["github.pulls_update"]
    barred = api.fetch("tools", id="github.issues_update")
    assert barred.status_code == 404 and "issues_update" not in barred.text


def test_the_catalogue_is_searched_and_paged(desk):
    first = desk.get("/tools/")
    assert len(first.text) < 150_000 and "?page=2" in first.text and "max_spend" in first.text
    assert desk.get("/tools/", {"q": "close issue"}).context["page"].rows[0].name == "issues_update"
    assert "&lt;script&gt;" in (text := desk.get("/tools/", {"q": "déjà"}).text)
    assert "<script>alert" not in text
    assert "0 tools found" in desk.get("/tools/", {"q": "zebra", "page": "-"}).text


class Inputs(HTMLParser):
    """What a browser would send of the picker, and the boxes that it shows."""

    def __init__(self, page):
        super().__init__()
        self.sent, self.boxes = {"tools": []}, []
        self.feed(page.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and given.get("name") == "tools":
            self.boxes.append(given["value"])
            self.sent["tools"] += [given["value"]] * ("checked" in given)
        elif tag == "input" and given.get("name", "").startswith("tools-"):
            self.sent[given["name"]] = given["value"]


EDITORS = {
    "rules": (Rule, {"action": "deny", "do": "save"}),
    "budgets": (Budget, {"measure": "calls", "cap": 5, "window": 1, "unit": 86400}),
    "policies": (Policy, {"approvals": 2}),
    "agents": (Agent, {"reach": "some"}),
}


@pytest.mark.parametrize("folder", EDITORS)
def test_an_editor_keeps_its_ticks_and_saves_over_a_thousand(desk, admin, github, folder):
    model, rest = EDITORS[folder]
    address, rest = f"/{folder}/new/", {**rest, "name": "many", "owner": admin.pk}

    def press(button, shown, query=None, tick=()):
        sent = shown.sent | ({} if query is None else {"tools-query": query})
        page = desk.post(
            address, {**rest, **sent, "tools-do": button, "tools": [*sent["tools"], *tick]}
        )
        assert page.status_code == 200 and 'value="many"' in page.text
        return Inputs(page)

    shown = press("search:1", Inputs(desk.get(address)), "send email")
    shown = press("search:1", shown, "github.*", tick=["email.send_email"])
    second = press("search:2", shown)
    assert shown.boxes + second.boxes == github[:30]
    shown = press("untick:*_delete", press("tick:github.*", second))
    assert not model.objects.exists()

    assert desk.post(address, rest | shown.sent).status_code == 302
    wanted = ["email.send_email", *(each for each in github if not each.endswith("_delete"))]
    saved = model.objects.get()
    assert saved.tools == wanted and len(wanted) > 1200
    again = Inputs(page := desk.get(saved.get_absolute_url()))
    assert again.sent["tools"] + again.sent["tools-kept"].split() == wanted
    assert f"{len(wanted):,} tools" in page.text


def test_a_tool_that_is_gone_is_shown_first(desk, policy, github):
    page = desk.get(policy(tools=[*github[:40], "zoo.feed"]).get_absolute_url())
    assert Inputs(page).sent["tools"][0] == "zoo.feed" and "zoo.feed (gone)" in page.text
