"""Rules, budgets and the gate, for tools that have no contracts of their own."""

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from approvals.base.errors import Invalid
from approvals.governance.budgets import editing, ledger
from approvals.lifecycle import review
from approvals.models import Call, Request, Rule
from approvals.workers import tasks
from prover import supervised

LAYER = """
import clauz3

@clauz3.trusted(read_only=True)
def orders() -> object:
    return {"data": [{"id": n, "customer": f"c{n}", "total": 10 * n} for n in (1, 2, 9)]}

@clauz3.trusted
def refund(body: dict) -> object:
    return {"id": 1}
"""
TOOLS = ["till.orders", "till.refund"]
REFUNDS = """
from tools.till.trusted.layer import orders, refund

def main():
    found = orders()["data"]
    for order in found[:4]:
        amount = min(int(order["total"]), 50)
        if amount > 0:
            refund({"order": order["id"], "customer": order["customer"], "amount": amount})
"""
MIXED = REFUNDS.replace('order["customer"]', 'found[0]["customer"]')
FIELDS = {"body.order": "id", "body.customer": "customer"}
OWN = ("calls.taken_from", "till.refund", FIELDS, "till.orders")


@pytest.fixture(autouse=True)
def till(own_layer):
    own_layer("till", LAYER)


def run(request):
    tasks.run(request.id)
    return Request.objects.get(pk=request.id)


def test_a_rule_approves_refunds_to_each_orders_own_customer_and_no_others(rule, proved):
    rule(OWN, ("calls.between", "till.refund", "body.amount", 0, 50), tools=TOOLS, partway_ok=True)
    assert run(proved(REFUNDS)).state == "succeeded"
    assert Call.objects.filter(tool="till.refund").count() == 3
    assert proved(MIXED).state == "pending"


def test_the_gate_stops_a_mixed_refund_that_was_wrongly_proved(rule, proved, monkeypatch):
    rule(OWN, tools=TOOLS, partway_ok=True)
    honest = supervised.prove_and_ask
    monkeypatch.setattr(supervised, "prove_and_ask", lambda *args: (honest(*args)[0], [True]))
    assert run(proved(MIXED)).run.code == "rule-broken"
    assert Call.objects.filter(tool="till.refund").count() == 1  # the first order is its own


def test_a_key_of_a_body_is_reserved_and_settled(budget, proved, reviewer):
    spending = budget(300, tools=["till.refund"], sum="body.amount")
    request = proved(REFUNDS)
    review.decide(request.id, reviewer, "approve", digest=request.digest)
    assert ledger.used(spending) == 200
    assert (run(request).state, ledger.used(spending)) == ("succeeded", 80)


def test_an_amount_that_is_left_out_has_no_limit(budget, proved):
    budget(300, tools=["till.refund"], sum="body.amount")
    [demand] = ledger.demands(proved(REFUNDS.replace(', "amount": amount', "")))
    assert demand.wanted is None


@pytest.mark.parametrize(
    ("tool", "name", "said"),
    [
        ("till.refund", "amount", "has no argument 'amount' (arguments: body)"),
        ("till.refund", "body..amount", "is not a name such as"),
        ("bank.pay", "account", "is str, and no number"),
    ],
)
def test_a_budget_on_what_is_no_number_is_refused(tool, name, said):
    with pytest.raises(Invalid) as refusal:
        editing.check({"name": "b", "tools": [tool], "sum": name, "cap": 1, "window_seconds": 1})
    assert said in refusal.value.problems["sum"]


def test_the_editor_saves_the_clauses_and_shows_them_again(acting_as, admin):
    desk = acting_as(admin)
    clauses = {
        "clauses.0.contract": "calls.taken_from",
        "clauses.0.args.tool": "till.refund ",
        "clauses.0.args.fields": "body.order = id\r\nbody.customer=customer\r\n",
        "clauses.0.args.source": "till.orders",
        "clauses.1.contract": "calls.only",
        "clauses.1.args.tool": "till.refund",
        "clauses.1.args.arg": "body.reason",
        "clauses.1.args.values": 'late\r\n5\r\n"5"\r\nnull',
    }
    form = {"name": "own", "action": "deny", "do": "save", **clauses}
    assert desk.post(reverse("new-rule"), form).status_code == 302
    first, second = (each["args"] for each in Rule.objects.get().clauses)
    assert first == {"tool": "till.refund", "fields": FIELDS, "source": "till.orders"}
    assert second["values"] == ["late", 5, "5", None]
    page = desk.get(Rule.objects.get().get_absolute_url()).text.replace("&quot;", '"')
    assert "body.order = id" in page and 'late\n5\n"5"\nnull' in page
    assert '"body.customer" is the "customer"' in strip_tags(page)


def test_the_editor_names_the_field_with_a_misspelt_tool(acting_as, admin):
    form = {"name": "a", "action": "deny", "do": "save", "clauses.0.contract": "calls.never"}
    page = acting_as(admin).post(reverse("new-rule"), form | {"clauses.0.args.tool": "till.refnud"})
    [error] = page.context["form"].errors["clauses.0.args.tool"]
    assert "Did you mean till.refund?" in error
