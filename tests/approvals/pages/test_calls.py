"""Lists of calls, as the request page, a run and a preview show them."""

import html
import re
from decimal import Decimal

import pytest
from django.template.loader import render_to_string

import clauz3
from approvals.web.pages.calls import naming, table, values
from clauz3._layers.tools import read_tool
from clauz3._types import wire
from trusted.bank.schemas import Invoice


def mail(to, text="Hello", subject=""):
    return {"tool": "email.send_email", "arguments": {"addr": to, "msg": text, "subject": subject}}


def pay(payee, amount):
    arguments = {"account": "checking", "payee": payee, "amount": amount, "invoice": ""}
    return {"tool": "bank.pay", "arguments": arguments}


def drawn(*calls):
    return render_to_string("approvals/calls/table.html", {"groups": table.groups(calls)})


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_a_summary_counts_calls_and_recipients_and_adds_up_amounts():
    calls = [mail("a@x.com"), pay("A", 900), mail("a@x.com"), pay("B", 1_249_100)]
    assert table.summary(calls) == ["2 emails to 1 address", "2 payments to 2 payees, $1,250,000"]


def test_a_tool_that_is_gone_is_still_shown():
    call = {"tool": "old.thing", "arguments": {"user_id": 12345}}
    assert table.summary([call, call]) == ["old.thing, 2 times"]
    assert words(drawn(call)) == "1 old.thing User id 12345"


def test_a_mail_reads_as_a_mail():
    page = drawn(mail("a@x.com", "Herr Müller,\n\n請求書: 5 €", "Rechnung"))
    assert words(page).startswith("1 Send an email To a@x.com Subject Rechnung Message Herr")
    assert '<div class="letter" dir="auto">Herr Müller,\n\n請求書: 5 €</div>' in page


def test_what_calls_share_is_said_once():
    assert words(drawn(pay("A", 900), pay("B", 45))).endswith(
        "To Amount 1 A $900 2 B $45 The same each time: Account checking"
    )


def test_text_stays_text():
    page = drawn(mail("<b>@x.com", "<script>\u202e"))
    assert "<b>" not in page and "<script>" not in page and "\u202e" not in page
    assert "U+202E" in page


def test_rows_are_a_table_and_none_is_lost():
    rows = [Invoice(id=f"I{n}", payee="Acme", amount=n) for n in range(60)]
    shown = values.html(wire.encode(rows))
    assert words(shown).startswith("id payee amount I0 Acme 0 I1")
    assert "10 more" in shown and "I59" in shown and "$row" not in shown


def test_an_answer_may_nest_to_any_depth():
    data = "innermost"
    for level in range(2000):
        data = [data] if level % 50 else {"key": data}
    assert "nested too deeply" in values.html(data) and values.is_long(data)


@pytest.mark.parametrize(
    ("number", "unit", "shown"),
    [
        ("419.9", "USD", "$419.90"),
        ("-0.005", "EUR", "-€0.005"),
        ("1250", "cents", "1,250 cents"),
        ("2026", "", "2026"),
    ],
)
def test_an_amount_has_its_unit_and_is_never_rounded(number, unit, shown):
    assert naming.amount(Decimal(number), unit) == shown


def test_a_label_goes_to_its_part_of_a_dict_and_to_no_other():
    @clauz3.shown("Refund", labels={"body.sum.net": "Net"}, units={"body.sum.net": "USD"})
    @clauz3.trusted
    def refund(body: dict[str, object]) -> None: ...

    named = naming.Naming("shop.refund", read_tool(refund, "shop"))
    [honest] = table.fields(named, {"body": {"sum": {"net": 5}}})
    [posing] = table.fields(named, {"body": {"sum.net": 5}})
    assert (honest.label, words(honest.html)) == ("Net", "$5")
    assert (posing.label, words(posing.html)) == ("Body", "sum.net 5")


def test_a_layer_cannot_label_what_is_no_parameter():
    @clauz3.shown("Refund", labels={"amuont": "Amount"})
    @clauz3.trusted
    def refund(amount: int) -> None: ...

    with pytest.raises(TypeError, match="names `amuont`, which is not a parameter"):
        read_tool(refund, "shop")
