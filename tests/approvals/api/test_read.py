import base64

import pytest

from approvals.base.layers import catalogue
from approvals.web.api.requests import Pages
from records import keys, receipts
from tests.harness.sources import program


def test_a_finished_request_shows_its_calls_and_output(ran, api):
    request = ran(program('print(balance("checking"))'))
    run = api.fetch(f"requests/{request.id}").json()["run"]
    [call] = run["calls"]
    assert (call["tool"], call["status"], call["line"]) == ("bank.balance", "done", 7)
    assert (call["arguments"], call["answer"]) == ({"account": "checking"}, 2500)
    assert run["output"] == "2500\n"


def test_anyone_can_check_a_receipt_with_the_published_keys(approved, acting_as):
    request = approved()
    published = keys.from_jwks(acting_as(None).fetch("keys").json())
    assert receipts.Receipt.verify(request.receipt.jws, published).sub == request.id


def test_the_list_pages_through_an_agents_own_requests(
    submitted, api, acting_as, rival, monkeypatch
):
    monkeypatch.setattr(Pages, "page_size", 2)
    made = [submitted().id for _ in range(3)]
    first = api.fetch("requests").json()
    second = api.get(first["next"]).json()
    assert [each["id"] for each in first["results"] + second["results"]] == made[::-1]
    assert second["next"] is None
    assert acting_as(rival).fetch("requests").json()["results"] == []


def test_a_page_of_large_requests_ends_early_and_none_is_missed(submitted, api, monkeypatch):
    monkeypatch.setattr(Pages, "page_bytes", 2500)
    made = [submitted("#" * size).id for size in (1, 1000, 1000, 1000, 3000)][::-1]
    pages = [api.fetch("requests").json()]
    while pages[-1]["next"]:
        pages.append(api.get(pages[-1]["next"]).json())
    pages.append(api.get(pages[-1]["previous"]).json())
    listed = [[each["id"] for each in page["results"]] for page in pages]
    assert listed == [made[:1], made[1:3], made[3:], made[1:3]]


def test_the_list_filters_by_state(submitted, proved, api):
    submitted()
    pending = proved()
    assert [each["id"] for each in api.fetch("requests", state="pending").json()["results"]] == [
        pending.id
    ]


@pytest.mark.parametrize(
    ("route", "status"),
    [
        ("requests?state=%00", 400),
        ("requests?cursor=x", 404),
        ("requests?cursor=" + base64.b64encode(b"p=yesterday").decode(), 404),
        ("requests/clr_0", 404),
        ("requests/%00", 400),
        ("requests/", 404),
        ("requests/clr_0/wait?after=x", 400),
        ("requests/clr_0/wait?timeout=-1", 400),
        ("requests/clr_0/cancel", 405),
    ],
)
def test_a_bad_address_gets_a_problem_document(api, route, status):
    response = api.get(f"/api/v1/{route}")
    assert (response.status_code, response["Content-Type"]) == (status, "application/problem+json")
    assert response.json()["code"]


def test_tools_says_what_to_import(api):
    body = api.fetch("tools").json()
    for item in body["tools"] + body["contracts"]:
        assert item["signature"].partition("(")[0] in catalogue().modules[item["module"]]
    [send] = [each for each in body["tools"] if each["id"] == "email.send_email"]
    assert send["signature"] == "send_email(addr: str, msg: str, subject: str = '') -> None"
    assert (send["reversibility"], len(send["preconditions"])) == ("irreversible", 1)
    assert "outbox" in {each["name"]: each["note"] for each in body["layers"]}["email"]


@pytest.mark.parametrize(
    ("route", "detail"),
    [
        ("requests/clr_0", "no such request"),
        ("requests/clr_0/calls/1", "no such request"),
        ("requests/{id}/calls/99", "no call number 99"),
        ("checks/99", "no such check"),
        ("tools?id=nothing", "No tool"),
        ("nothing", "nothing at this address"),
    ],
)
def test_a_404_says_what_is_missing(api, ran, route, detail):
    response = api.fetch(route.format(id=ran().id))
    assert response.status_code == 404 and detail in response.json()["detail"]
