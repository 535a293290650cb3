"""`POST calls`: one call with no program. And `once`, for callers that have no key."""

import json
from datetime import timedelta

import pytest
from django.db.models import F

from approvals.lifecycle import review, submission
from approvals.models import Request
from approvals.workers import tasks
from tests.harness.sources import HELLO

LAYER = """
import enum
from datetime import date, datetime
from decimal import Decimal

import clauz3

class Speed(enum.Enum):
    FAST = "fast"

class Line(clauz3.Row):
    due: date

@clauz3.trusted(read_only=True)
def echo(
    day: date | None = None,
    times: list[datetime] | None = None,
    amounts: dict[str, Decimal] | None = None,
    speed: Speed | None = None,
    line: Line | None = None,
    rows: type[clauz3.Row] = Line,
    data: object = None,
) -> str:
    return repr([each for each in (day, times, amounts, speed, line, data) if each is not None])

@clauz3.trusted(read_only=True)
def main() -> int:
    return 1
"""


@pytest.fixture(autouse=True)
def till(own_layer):
    own_layer("till", LAYER)


@pytest.fixture
def call(api):
    return lambda tool, once=False, **arguments: api.send(
        "calls", {"tool": tool, "arguments": arguments, "once": once}
    )


@pytest.fixture
def finish(reviewer):
    def finished(response):
        tasks.prove(request_id := response.json()["id"])
        request = Request.objects.get(pk=request_id)
        assert request.state == "pending", request.proof["diagnostics"]
        review.decide(request_id, reviewer, "approve", digest=request.digest)
        tasks.run(request_id)
        return Request.objects.get(pk=request_id)

    return finished


def test_a_change_waits_for_a_person_and_gets_a_receipt(call, finish, outbox):
    text = '")\nimport os # {Müller} \u2028 \\'
    done = finish(call("email.send_email", addr="a@example.com", msg=text))
    assert (done.state, done.receipt.approved_by["kind"]) == ("succeeded", "person")
    assert json.loads(done.run.calls.get().arguments)["msg"] == text and len(outbox()) == 1


@pytest.mark.parametrize(
    ("arguments", "received"),
    [
        ({"day": "2026-03-02"}, "datetime.date(2026, 3, 2)"),
        ({"times": ["2026-03-02T10:00"]}, "[datetime.datetime(2026, 3, 2, 10, 0)]"),
        ({"amounts": {"a": "1.10", "b": 2}}, "{'a': Decimal('1.10'), 'b': Decimal('2')}"),
        ({"speed": "fast"}, "<Speed.FAST: 'fast'>"),
        ({"line": {"due": "2026-03-02"}, "rows": "Line"}, "Line(due=datetime.date(2026, 3, 2))"),
        ({"data": {"a": [None, True, 1.5]}}, "{'a': [None, True, 1.5]}"),
    ],
)
def test_json_becomes_what_the_tool_declares(call, finish, arguments, received):
    assert finish(call("till.echo", **arguments)).run.result == f"[{received}]"


def test_a_tool_may_have_any_name(call, finish):
    assert finish(call("till.main")).run.result == 1


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("bank.balance", {}, "missing a required argument: 'account', for balance(account: str)"),
        ("bank.balance", {"account": "a", "x=1) or f(y": 1}, "unexpected keyword argument"),
        ("bank.balance", {"account": 1}, "`arguments.account`: expected str, got int"),
        ("till.echo", {"day": "soon"}, "`arguments.day`: expected date | None"),
        ("till.echo", {"amounts": {"a": "NaN"}}, "`arguments.amounts`"),
        ("till.echo", {"rows": "os"}, "the name of one row class"),
        ("bank.balanse", {}, "No tool that you may use has that id"),
    ],
)
def test_a_mistake_is_named_and_makes_no_request(call, tool, arguments, said):
    assert said in call(tool, **arguments).json()["detail"]
    assert not Request.objects.exists()


def test_the_ready_rule_approves_reading_and_nothing_else(call, acting_as, admin):
    desk = acting_as(admin)
    offered = desk.get("/rules/new/?reading").context["form"]
    form = {name: offered[name].value() for name in ("name", "action", "clauses.0.contract")}
    ticked = {"tools": ["bank.balance", "bank.withdraw"], "irreversible_ok": "on", "do": "save"}
    page = desk.post("/rules/new/", form | ticked, follow=True)
    assert "Whatever it reads goes to the agent" in page.text
    for response in (
        call("bank.balance", account="card"),
        call("bank.withdraw", account="card", amount=1),
        call("bank.list_payees"),
    ):
        tasks.prove(response.json()["id"])
    states = Request.objects.order_by("created_at").values_list("state", flat=True)
    assert list(states) == ["approved", "pending", "pending"]


def test_once_gives_the_same_request_for_ten_minutes(api, finish, acting_as, rival):
    def submit(caller=api, **more):
        return caller.send("requests", {"program": HELLO, "once": True, **more})

    first = finish(submit())
    assert [submit().json()[key] for key in ("id", "repeated")] == [first.id, True]
    assert not submit(intent="Another").json()["repeated"]
    assert not submit(acting_as(rival)).json()["repeated"]
    Request.objects.update(created_at=F("created_at") - timedelta(minutes=10))
    second = submit().json()
    assert not second["repeated"]
    submission.cancel(second["id"], first.agent)
    assert not submit().json()["repeated"]


def test_a_read_that_has_ended_is_made_afresh(call, finish):
    first = call("till.main", once=True)
    assert call("till.main", once=True).json()["id"] == first.json()["id"]
    assert finish(first).id != call("till.main", once=True).json()["id"]
