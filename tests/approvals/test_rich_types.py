"""A layer with dates, Decimals, enums and defaults, from its listing to its budget."""

import html

import pytest
from django.utils.html import strip_tags

from approvals.governance.budgets import ledger
from approvals.models import Rule
from clauz3cli import report

LAYER = '''
import enum
from datetime import date
from decimal import Decimal

import clauz3

class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"

class Credit(clauz3.Row):
    due: date
    note: str | None = None
    speed: Speed = Speed.SLOW
    tags: list[str] = []

@clauz3.trusted(read_only=True)
def latest() -> Credit:
    return Credit(due=date(2030, 1, 31), note="Zoë")

@clauz3.trusted
def credit(account: str, amount: Decimal, due: date, speed: Speed) -> None:
    if account == "closed":
        raise clauz3.ToolError("that account is closed")

@clauz3.contract
def credits_at_most(limit: Decimal) -> clauz3.ContractSpec:
    """Credits no more than this."""
    return clauz3.effect(credit).sum(lambda e: e.amount) <= limit
'''
PROGRAM = """
from datetime import date
from decimal import Decimal

import clauz3
from tools.till.trusted.layer import Speed, credit, latest

def main():
    latest()
    credit("open", Decimal("10.25"), date(2030, 2, 1), Speed.FAST)
    try:
        credit("closed", Decimal("AMOUNT"), date(2030, 2, 1), Speed.FAST)
    except clauz3.ToolError:
        pass
"""


@pytest.fixture(autouse=True)
def till(own_layer):
    own_layer("till", LAYER)


def words(response):
    return " ".join(html.unescape(strip_tags(response.text)).split())


def test_the_listing_has_types_defaults_enums_and_what_is_read_only(api, acting_as, reviewer):
    offered = api.fetch("tools").json()
    read_only = {each["id"]: each["read_only"] for each in offered["tools"]}
    assert (read_only["till.latest"], read_only["till.credit"]) == (True, False)
    [layer] = (each for each in offered["layers"] if each["name"] == "till")
    assert layer["enums"][0]["members"] == {"SLOW": "slow", "FAST": "fast"}
    assert layer["rows"][0]["defaults"] == {"note": "None", "speed": "Speed.SLOW", "tags": "[]"}

    printed, page = "\n".join(report.tools(offered, False)), acting_as(reviewer).get("/tools/")
    assert "-> Credit, read-only" in printed and "-> Credit read-only" in words(page)
    for expected in "due: date", "note: str | None = None", "FAST = 'fast'":
        assert expected in printed and expected in words(page)


def test_a_rule_takes_a_decimal_as_typed(acting_as, admin):
    form = {"name": "small", "action": "deny", "do": "save"}
    clause = {"clauses.0.contract": "till.credits_at_most", "clauses.0.args.limit": "19.90"}
    acting_as(admin).post("/rules/new/", form | clause)
    assert Rule.objects.get().clauses[0]["args"] == {"limit": "19.90"}


def test_calls_are_shown_readably(ran, api, acting_as, reviewer):
    request = ran(PROGRAM.replace("AMOUNT", "1"))
    page = words(acting_as(reviewer).get(request.get_absolute_url()))
    printed = "\n".join(report.outcome(api.fetch(f"requests/{request.id}").json()))
    answer = 'Credit(due=2030-01-31, note="Zoë", speed=Speed("slow"), tags=[])'
    assert answer in printed and 'due2030-01-31noteZoëspeedSpeed("slow")tagsempty' in page
    assert 'Amount10.25Due2030-02-01SpeedSpeed("fast")' in page
    assert 'amount=10.25, due=2030-02-01, speed=Speed("fast")' in printed


@pytest.mark.parametrize(("failed", "charged"), [("2.50", 13), ("-5", 11)])
def test_a_failed_call_costs_and_gives_nothing_back(ran, budget, agent, failed, charged):
    cap = budget(100, tools=["till.credit"])
    request = ran(PROGRAM.replace("AMOUNT", failed))
    assert (request.state, ledger.used(cap, agent)) == ("succeeded", charged)
