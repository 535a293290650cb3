"""A run's calls are paged and shortened wherever they are shown, with a way to the whole."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.base.signing import public_keys
from approvals.models import Call
from approvals.web.api import run_calls, serializers
from approvals.workers import tasks
from clauz3cli import report
from clauz3cli.client import Client
from records import kept
from records.signing import BadDocument
from tests.harness.sources import BULK_LAYER, bulk_program

MIB = 2**20
BIG = bulk_program(
    "fetch(10)",
    f"fetch({2 * MIB})",
    f'fetch(5000, "y" * {2 * MIB})',
    "fetch(5000)",
    "try:",
    "    fetch(-1)",
    "except clauz3.ToolError:",
    "    pass",
)


@pytest.fixture(autouse=True)
def bulk(own_layer):
    own_layer("bulk", BULK_LAYER)


@pytest.fixture
def client_of(api, monkeypatch):
    """The real client, with Django's test client for its transport."""

    def request(method, path, **_):
        response = api.generic(method, f"/api/v1/{path}")
        response.is_success = response.status_code < 300
        return response

    with Client("http://testserver", "token") as client:
        monkeypatch.setattr(client._http, "request", request)
        yield client


def test_a_long_value_is_cut_and_the_others_stay_whole(ran, api):
    request = ran(BIG)
    run = api.fetch(f"requests/{request.id}").json()["run"]
    small, answered, sent, middling, _ = run["calls"]
    assert (small["answer"], len(middling["answer"])) == ("<b> é xxxx", 5000)
    start = '"<b> \\u00e9 '.ljust(2000, "x")
    assert answered["answer"] == {"$cut": {"start": start, "bytes": 2 * MIB + 7}}
    assert answered["arguments"] == {"size": 2 * MIB, "sent": ""}
    assert sent["arguments"]["$cut"]["start"].startswith('{"size":5000,"sent":"yyy')
    assert run["call_counts"] == {"total": 5, "failed": 1, "skipped": 0}

    whole = api.fetch(f"requests/{request.id}/calls/2").json()
    assert len(whole["answer"]) == 2 * MIB and whole | {"answer": answered["answer"]} == answered
    assert api.fetch(f"requests/{request.id}/calls/5").json() == run["calls"][4]


def test_the_database_hands_over_nothing_that_is_not_shown(ran, api, acting_as, admin):
    request, desk = ran(BIG.replace("pass", "raise")), acting_as(admin)
    assert request.state == "failed"  # so it is asked whether there is anything to resume
    own, calls = f"/api/v1/requests/{request.id}", "/admin/approvals/call/"
    routes = ["/api/v1/requests", own, f"{own}/wait", f"{own}/calls", request.get_absolute_url()]
    routes += [calls, *(f"{calls}{each.pk}/change/" for each in Call.objects.all()[1:3])]
    for route in routes:
        with CaptureQueriesContext(connection) as queries:
            response = desk.get(route)
        assert response.status_code == 200 and len(response.content) < 100_000, route
        for sql in (each["sql"] for each in queries if 'FROM "approvals_call"' in each["sql"]):
            with connection.cursor() as cursor:
                cursor.execute(sql)
                assert len(repr(cursor.fetchall())) < 100_000, sql
        if route == request.get_absolute_url() or route.endswith("/change/"):
            assert f'href="{own}/calls/' in response.text and "<b> é" not in response.text


def test_the_client_fetches_the_whole_and_it_verifies(ran, client_of, monkeypatch):
    for module in serializers, run_calls:
        monkeypatch.setattr(module, "ALONE", serializers.Room(2, MIB))
    short = client_of.status(ran(BIG).id)
    assert (len(short["run"]["calls"]), short["run"]["call_counts"]["total"]) == (2, 5)
    said = "\n".join(report.outcome(short))
    assert "Not shown: 3 of 5 calls" in said and "1 of its calls failed" in said
    assert "(2,097,159 bytes in all)" in said and f"status {short['id']} --json" in said
    with pytest.raises(BadDocument, match=r"`run\.calls` is shortened"):
        kept.verify(json.dumps(short), public_keys())
    whole = client_of.whole(short)
    assert len(kept.verify(json.dumps(whole), public_keys())) == 2
    assert client_of.whole(whole) is whole


def test_a_page_ends_when_its_room_is_used_up(ran, api, monkeypatch):
    monkeypatch.setattr(run_calls, "ALONE", serializers.Room(1000, 3000))
    pages = [api.fetch(f"requests/{ran(BIG).id}/calls").json()]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]).json())
    assert [[each["number"] for each in page["results"]] for page in pages] == [[1, 2, 3], [4, 5]]


def test_calls_are_only_for_those_who_may_see_them(ran, proved, api, acting_as, rival, reviewer):
    plain = ran(bulk_program("fetch(1)"))
    secret = ran(bulk_program("fetch(1)", guarantee='calls.never_flows(fetch, "output")'))
    for route in "calls", "calls/1":
        assert acting_as(rival).fetch(f"requests/{plain.id}/{route}").status_code == 404
        assert acting_as(None).fetch(f"requests/{plain.id}/{route}").status_code == 401
        assert acting_as(reviewer).fetch(f"requests/{secret.id}/{route}").status_code == 200
    for route in "calls", "calls/1", "calls/2":  # nor may it learn how many there were
        assert api.fetch(f"requests/{secret.id}/{route}").status_code == 403
    assert api.fetch(f"requests/{secret.id}").json()["run"]["call_counts"] is None

    waiting = proved()
    assert api.fetch(f"requests/{waiting.id}/calls").json() == {"results": [], "next": None}
    for route in f"{waiting.id}/calls/1", f"{plain.id}/calls/2", f"{plain.id}/calls/{10**30}":
        assert api.fetch(f"requests/{route}").status_code == 404
    assert api.fetch(f"requests/{plain.id}/calls", after=10**30).status_code == 400


def test_a_request_that_a_rule_approved_is_read_in_two_statements(
    rule, submitted, agent, api, django_assert_num_queries
):
    rule(("email.at_most", 1))
    request = submitted()
    with django_assert_num_queries(0):
        serializers.as_json(request, agent)
    tasks.prove(request.id), tasks.run(request.id)
    with CaptureQueriesContext(connection) as queries:
        answer = api.get(f"/api/v1/requests/{request.id}/wait", headers={"Clauz3-Hold": "offered"})
    assert (answer.json()["state"], len(answer.json()["run"]["calls"])) == ("succeeded", 1)
    assert len([each for each in queries if "approvals_token" not in each["sql"]]) == 2


def test_the_withdrawal_of_a_rules_approval_is_still_shown(rule, proved, api, acting_as, reviewer):
    rule(("email.at_most", 1))
    request = proved()
    withdrawal = {"decision": "withdraw", "digest": request.digest}
    acting_as(reviewer).send(f"requests/{request.id}/decision", withdrawal)
    [made] = api.fetch(f"requests/{request.id}").json()["decisions"]
    assert made["decision"] == "withdraw"
