"""Whether someone who reads no code can tell from the pages what will happen."""

import html
import re

import pytest

from approvals.lifecycle import retention, review, submission
from approvals.models import Request
from approvals.web.pages.calls import sentences
from approvals.web.pages.request.marking import marked
from approvals.workers import tasks
from clauz3cli import report, terminal
from tests.harness import sources

LETTER = "Herr Müller,\n\n請求書: 5 €"
IMPORTS = """\
from clauz3 import calls
from tools.bank.trusted.effects import list_invoices, pay
"""


def program(*body, **more):
    return IMPORTS + sources.program(*body, **more)


PAYS_INVOICES = program(
    "for each in list_invoices()[:3]:",
    "    if each.amount <= 2120:",
    '        pay("checking", each.payee, each.amount, each.id)',
    '        send_email("a@example.com", f"Invoice {each.id}: ${each.amount:,.2f} paid")',
)


def words(markup):
    spaced = re.sub(r"</?(span|strong|a|mark)\b[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", spaced)).split())


@pytest.fixture
def desk(acting_as, reviewer):
    return acting_as(reviewer)


@pytest.fixture
def read(desk):
    """The words above the Approve button that are not folded away."""

    def page(request):
        above = desk.get(request.get_absolute_url()).text.partition('id="approve"')[0]
        return words(re.sub(r"(?s)<details(?![^>]* open).*?</details>", "", above))

    return page


def test_text_is_shown_as_its_recipient_reads_it(ran, desk, api, acting_as, auditor):
    request = ran(program(f"send_email('a@example.com', {LETTER!r})"), intent=LETTER)
    page = desk.get(request.get_absolute_url()).text
    assert page.count(f'<div class="letter" dir="auto">{LETTER}</div>') == 2  # approved, and done
    assert LETTER in acting_as(auditor).get("/audit/").text
    answer = api.fetch(f"requests/{request.id}").json()
    for printed in report.worst_case(answer["proof"]), report.outcome(answer):
        assert "Herr Müller,\n      | \n      | 請求書: 5 €" in "\n".join(printed)


def test_a_disguised_address_is_warned_of_on_the_page_and_escaped_in_a_terminal(
    proved, read, capsys
):
    text = read(proved(program("send_email('jie@ex\u0430mple.com', 'Hi')")))
    assert "may not be what it looks like" in text and "U+0430 CYRILLIC SMALL LETTER A" in text
    terminal.say(["Müller, jie@ex\u0430mple.com"])
    assert capsys.readouterr().out == "Müller, jie@ex\\u0430mple.com\n"


def test_known_calls_say_who_gets_what_and_nothing_repeats_them(proved, read):
    body = 'pay("checking", "A", 900)', 'pay("checking", "B", 45)'
    text = read(proved(program(*body, guarantees=["bank.max_spend(945)"])))
    assert "What it will do 2 payments to 2 payees, $945 cannot be undone" in text
    assert "To Amount 1 A $900 2 B $45" in text
    assert text.count("945") == 1 and "Not guaranteed" not in text


def test_a_loop_shows_fixed_words_named_gaps_and_limits_before_what_it_reads(proved, read):
    text = read(proved(PAYS_INVOICES))
    order = [
        "Up to 3 payments, at most $6,360 in all",
        "may be repeated To payee from Invoice Amount amount from Invoice",
        "Message Invoice id from Invoice: $amount from Invoice paid",
        "Limits on “Make a payment” Amount at most $2,120",
        "only reads List the unpaid invoices",
        "If each.amount is at most 2120, it goes on to “Make a payment” and “Send an email”.",
    ]
    assert sorted(order, key=text.index) == order
    assert "can be undone" not in text


def test_two_gaps_are_not_said_to_be_the_same(proved, read):
    mail = 'send_email("a@example.com", str(balance("card") * {}))'
    text = read(proved(program(mail.format(2), mail.format(3))))
    assert "The same each time: To a@example.com What is in" in text


def test_an_agent_cannot_draw_a_gap(proved, desk):
    posing = program("print(x)", "send_email('a@example.com', x['$gap'])", parameters="x: dict")
    request = proved(posing, {"x": {"$gap": '<span class="gap">'}})
    assert 'class="gap"' not in desk.get(request.get_absolute_url()).text


def test_a_count_and_a_leak_differ_at_a_glance(proved, read, desk):
    def status(summary):
        body = "rows = list_invoices()", f'send_email("v@example.com", "Open: " + {summary})'
        return read(proved(program(*body)))

    honest = status("str(len(rows))")
    leaking = status('",".join(f"{r.payee} {r.amount}" for r in rows)')
    assert "leaves" not in honest and "depends only on a count or a test of Invoice." in honest
    assert "Data from “Demo bank” leaves through “Email”" in leaking
    assert "The message is made from Invoice: amount, payee." in leaking
    assert "Open: some text made from Invoice: amount, payee" in leaking
    assert desk.get("/").text.count("data leaves") == 1


def test_an_address_at_another_domain_stands_out(proved, read):
    def mailing(*addresses):
        return read(proved(program(f"for each in {addresses}: send_email(each, 'Hi')")))

    said = "different domains: 2 at acme.example, 1 at acme-mail.example."
    assert said in mailing("a@acme.example", "b@acme-mail.example", "c@ACME.example")
    assert "domains" not in mailing("a@acme.example", "b@acme.example")
    assert "domains" not in mailing("a@one.example", "b@two.example")


def test_a_promise_about_flows_rests_on_the_proof_alone(proved, read):
    promise = "calls.never_flows(balance, send_email)"
    body = 'print(balance("card"))', 'send_email("a@example.com", "Hi")'
    text = read(proved(program(*body, guarantees=[promise])))
    assert (
        "Nothing that “Read a balance” answers affects “Send an email”. rests on the proof" in text
    )
    assert "whether the run stops, or from how long it takes" in text


def test_a_request_of_an_earlier_release_shows_its_limits(proved, read):
    request = proved(PAYS_INVOICES)
    for key in "steps", "clues", "flows":
        del request.proof[key]
    request.save()
    text = read(request)
    assert "Limits on “Send an email” To a@example.com" in text and "starts with Invoice" in text
    assert "Where the data that it reads goes is not known" in text


def test_erasing_takes_the_steps_and_the_clues(ran, desk):
    source = program('if balance("card") != len("PRIVATE"):', "    send_email('a@b.c', 'PRIVATE')")
    request = ran(source)
    assert "PRIVATE" in str(request.proof["steps"]) and "PRIVATE" in str(request.proof["clues"])
    retention.erase(request.id)
    assert "private" not in str(Request.objects.values().get()).lower()
    assert "Up to 1 email" in desk.get(request.get_absolute_url()).text


@pytest.mark.parametrize(
    ("guarantee", "shown"),
    [
        ("bank.max_spend(1250000)", "Spends at most $1,250,000."),
        ("emails.only([])", "Emails go nowhere."),
        ("emails.at_most(0)", "Sends no emails."),
        ("calls.at_most(pay, 0)", "Calls “Make a payment” not even once."),
        ('emails.never_mentions("Müller")', 'Never writes "Müller", spelt exactly so'),
        ('calls.between(pay, "amount", 1, 2500)', "numbers from $1 to $2,500 as its “Amount”."),
    ],
)
def test_a_guarantee_is_plain_english(proved, guarantee, shown):
    [stated] = proved(program("pass", guarantees=[guarantee])).guarantees
    assert shown in words(sentences.html(stated["sentence"]))


def test_a_revision_marks_the_difference(proved, agent, desk):
    source = program(
        "for each in to:", "    send_email(each, text)", parameters="to: list[str], text: str"
    )
    everyone = [f"p{n}@example.com" for n in range(60)]
    old = proved(source, {"to": everyone, "text": "Take 10% off today."})
    everyone[30] = "x@evil.example"
    inputs = {"to": everyone, "text": "Take 90% off today."}
    new = submission.submit(agent, program=source, inputs=inputs, intent="", parent=old.id)
    tasks.prove(new.id)
    page = desk.get(new.get_absolute_url()).text
    changes = page.partition('id="changes"')[2].partition("</section>")[0]
    assert "<del>p30@example.com</del><ins>x@evil.example</ins>" in changes
    assert changes.count("Take <del>10%</del><ins>90%</ins> off today.") == 2  # call and input
    assert "p15@" not in changes


def test_a_long_text_is_compared_without_losing_a_change():
    middle = "word " * 5000
    shown = marked(f"start a {middle}b end", f"start x {middle}y end")
    assert shown.startswith("start <del>a") and shown.endswith("y</ins> end")


def test_search_finds_it_from_any_tab(proved, reviewer, desk):
    source = PAYS_INVOICES.replace("main()", "main(notes: list[str])")
    request = proved(source, {"notes": [*map(str, range(23)), "Müller", "御社の請求書です"]})
    proved()
    review.decide(request.id, reviewer, "approve", digest=request.digest, comment="Per Zoë.")
    tasks.run(request.id)
    receipt = Request.objects.get(pk=request.id).receipt.id
    for asked in "MÜLLER", "請求書", "$2,120", "inv-2", "zoë", receipt:
        assert desk.get("/", {"q": asked, "tab": "me"}).context["page"].rows == [request], asked


def test_a_run_shows_rows_as_a_table(ran, desk):
    page = desk.get(ran(program("list_invoices()")).get_absolute_url()).text
    assert "<table>" in page and "id payee amount INV-1 Electric Co 120 INV-2" in words(page)


def test_after_deciding_the_next_request_is_one_tap_away(proved, desk):
    first, second = proved(), proved()
    assert "Next request" not in desk.get(first.get_absolute_url()).text
    for request, following in (first, second.get_absolute_url()), (second, "/"):
        form = {"decision": "approve", "digest": request.digest}
        assert "Next request" in desk.post(request.get_absolute_url(), form, follow=True).text
        assert desk.get("/next/")["Location"] == following


def test_addresses_from_a_column_cover_who_gets_mail(proved):
    promises = ['emails.addresses_from(Invoice, "payee")', "emails.unique_recipients()"]
    body = (
        "for each in list_invoices()[:1]:",
        "    if '@' in each.payee: send_email(each.payee, '')",
    )
    source = "from tools.bank.trusted.schemas import Invoice\n" + program(
        *body, guarantees=promises
    )
    assert {e["layer"]: e["status"] for e in proved(source).coverage}["email"] == "covered"


def test_the_recipient_outside_a_rules_list_is_named_above_the_button(
    rule, named_list, proved, read
):
    named_list("ann@example.com")
    rule(("email.only", {"$list": "phonebook"}))
    assert "The rule does not allow the address bo@example.com." in read(proved(sources.TWO_EMAILS))
