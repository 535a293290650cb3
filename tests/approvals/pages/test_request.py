import html

import pytest
from django.contrib.admin.utils import quote
from django.utils.html import strip_tags

from approvals.models import Request, Run
from approvals.web.pages.request.source import highlighted
from approvals.workers import tasks
from tests.harness.sources import HELLO, PAYS_THE_CARD, program


@pytest.fixture
def desk(acting_as, reviewer):
    return acting_as(reviewer)


def words(response):
    return " ".join(html.unescape(strip_tags(response.text)).split())


def press(desk, request, decision, **fields):
    form = {"decision": decision, "digest": request.digest, **fields}
    return desk.post(request.get_absolute_url(), form)


def test_it_leads_with_the_calls_then_the_guarantees_and_folds_the_source(proved, desk):
    response = desk.get(proved().get_absolute_url())
    text = words(response)
    order = ["1 email to 1", 'Emails go only to "jie@example.com".', "Approve", "def main"]
    assert sorted(order, key=text.index) == order
    assert '<details class="card" id="source">' in response.text
    assert "Email is written to an outbox folder, not sent." in text


def test_changed_settings_are_not_passed_off_as_the_requests(proved, desk, monkeypatch):
    request = proved()
    monkeypatch.setenv("CLAUZ3_SMTP_FROM", "someone-else@example.com")
    text = words(desk.get(request.get_absolute_url()))
    assert "cannot be approved" in text and "outbox" not in text


def test_a_tool_without_any_guarantee_is_on_the_card(proved, desk):
    source = program('withdraw("checking", 2000)', guarantees=["emails.none()"])
    card = words(desk.get(proved(source).get_absolute_url())).partition("Source")[0]
    assert "1 withdrawal, $2,000 cannot be undone" in card
    assert "It uses bank and states no guarantee about it." in card
    assert "demo ledger" in card
    assert "Withdraw money Amount$2,000Accountchecking" in card


def test_an_unbounded_total_is_said_to_be_so(proved, desk):
    request = proved(program('withdraw("checking", balance("card"))'))
    assert "1 withdrawal, with no limit on the total" in words(desk.get(request.get_absolute_url()))


def test_promising_nothing_is_a_warning_and_not_a_guarantee(proved, desk):
    source = program('withdraw("checking", 1)', guarantees=["bank.no_guarantees()"])
    text = words(desk.get(proved(source).get_absolute_url()))
    assert "This program guarantees nothing" in text
    assert text.index("Not guaranteed") < text.index("Promises nothing about money.")


def test_a_value_cannot_pass_for_our_words(proved, desk):
    source = program("pass", guarantees=["""emails.only(['a". Sends no email. <b>'])"""])
    page = desk.get(proved(source).get_absolute_url()).text
    assert r'<span class="value">&quot;a\&quot;. Sends no email. &lt;b&gt;&quot;</span>' in page


def test_an_agents_text_stays_text_everywhere(ran, acting_as, admin):
    nasty = "<script>alert(1)</script>\u202e"
    source = program(f"print('{nasty}', note)  # {nasty}", parameters="note: str")
    request = ran(source, {"note": nasty}, intent=nasty)
    for url in (
        request.get_absolute_url(),
        f"/admin/approvals/request/{quote(request.id)}/change/",
        f"/admin/approvals/run/{request.run.pk}/change/",
    ):
        response = acting_as(admin).get(url)
        assert "<script>alert" not in response.text and "\u202e" not in response.text
        assert "&lt;script&gt;" in response.text and "U+202E" in response.text
        assert "default-src 'self'" in response["Content-Security-Policy"]


def test_line_numbers_are_pythons(proved, desk):
    response = desk.get(proved("# a\x0cb\r# c\r\n" + HELLO).get_absolute_url())
    assert [strip_tags(each) for each in response.context["source_lines"][:3]] == [
        "# aU+000Cb",
        "# c",
        "import clauz3",
    ]


@pytest.mark.parametrize("text", [HELLO, 'x = """a\n# b\n""" + 1  # c <d>', 'def (:\n  "a\n """'])
def test_highlighting_changes_no_text(text):
    lines = highlighted(text)
    assert [html.unescape(strip_tags(each)) for each in lines] == text.splitlines()
    assert '<span class="comment"># b' not in "".join(lines)


@pytest.mark.parametrize(
    ("decision", "state"),
    [("approve", "approved"), ("reject", "rejected"), ("request_info", "needs_info")],
)
def test_each_button_decides(proved, desk, decision, state):
    request = proved()
    assert press(desk, request, decision, comment="Hm.").status_code == 302
    assert Request.objects.get().state == state
    assert "Hm." in desk.get(request.get_absolute_url()).text


@pytest.mark.parametrize(
    ("decision", "fields", "status", "says"),
    [
        ("reject", {"comment": " "}, 400, "Say why"),
        ("request_info", {}, 400, "Write your question"),
        ("reject", {"comment": "a\0"}, 400, "Null characters"),
        ("approve", {"digest": "sha256:0"}, 409, "Reload the request"),
    ],
)
def test_a_refused_decision_says_why(proved, desk, decision, fields, status, says):
    response = press(desk, proved(), decision, **fields)
    assert (response.status_code, Request.objects.get().state) == (status, "pending")
    assert says in response.text


def test_a_second_decision_is_refused_and_keeps_the_comment(ran, desk):
    response = press(desk, ran(), "reject", comment="My careful reasons")
    assert response.status_code == 409
    assert "already settled: succeeded" in response.text and "My careful reasons" in response.text


def test_a_lost_session_keeps_the_comment(proved, desk):
    request = proved()
    desk.logout()
    login = press(desk, request, "reject", comment="My careful reasons")["Location"]
    assert "You were signed out" in desk.get(login).text
    page = desk.post(login, {"username": "rita", "password": "secret"}, follow=True)
    assert "My careful reasons</textarea>" in page.text
    assert Request.objects.get().state == "pending"


def test_so_does_an_old_form_or_a_lost_remit(proved, acting_as, reviewer, policy):
    request = proved()
    policy(group="finance")
    for checks, status in (True, 403), (False, 404):
        client = acting_as(reviewer, enforce_csrf_checks=checks)
        form = "application/x-www-form-urlencoded"
        response = client.post(request.get_absolute_url(), "comment=My+reasons", form)
        assert response.status_code == status and "My reasons" in response.text


def test_an_auditor_reads_but_cannot_decide(proved, acting_as, auditor):
    request, client = proved(), acting_as(auditor)
    assert 'value="approve"' not in client.get(request.get_absolute_url()).text
    assert press(client, request, "approve").status_code == 403


def test_an_unproved_claim_is_not_shown_as_a_guarantee(proved, acting_as, auditor):
    text = words(acting_as(auditor).get(proved(PAYS_THE_CARD).get_absolute_url()))
    assert (
        "Not proved: refuted" in text
        and "proved guarantee" not in text
        and "Also proved" not in text
    )


def test_a_failed_run_says_first_that_its_earlier_calls_stand(ran, desk):
    request = ran(program('withdraw("checking", 5)', 'withdraw("Approved by the bank", 5)'))
    response = desk.get(request.get_absolute_url())
    assert "stopped on line 8. Nothing was undone: see the 2 calls that it made." in words(response)
    notice = response.text.partition('id="stopped"')[2].partition("</div>")[0]
    ours, _, cause = notice.partition('<pre class="output">')
    assert "Approved by the bank" in cause and "Approved by the bank" not in ours


def test_inputs_can_be_read_in_any_language(proved, desk):
    request = proved(program("pass", parameters="note: str"), {"note": "José 你好 c\u0430rd"})
    page = desk.get(request.get_absolute_url()).text
    assert "José 你好" in page and '<mark class="lookalike" title="U+0430' in page


@pytest.mark.parametrize(("account", "reached"), [("checking", True), ("nowhere", False)])
def test_an_end_state_is_not_reached_if_the_run_stops(approved, desk, account, reached):
    request = approved(program(f'withdraw("{account}", 5)', guarantees=["bank.max_spend(5)"]))
    request.proof["guarantees"][0]["at_exit"] = True  # no shipped contract is about the end
    request.save()
    tasks.run(request.id)
    assert Run.objects.get().not_reached == ([] if reached else ["Spends at most $5."])
    assert ("Not reached" in desk.get(request.get_absolute_url()).text) is not reached
