import html
import re

import pytest
from django.contrib.admin.utils import quote
from django.db import connection
from django.test.utils import CaptureQueriesContext

from approvals.governance import versions
from approvals.lifecycle import submission
from approvals.models import Agent, Budget, Charge
from approvals.workers import tasks
from tests.harness.sources import program

UP_TO_1000 = program('withdraw("savings", min(1000, balance("card")))')  # the card holds 750
NO_LIMIT = program('withdraw("savings", balance("card"))')
TYPED = {
    "name": "<b>pay",
    "tools": ["bank.withdraw"],
    "measure": "sum",
    "sum": "amount",
    "cap": "2000",
    "window": "2",
    "unit": "3600",
}


def words(response):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", response.text)).split())


@pytest.mark.parametrize("new", ["/budgets/new/", "/admin/approvals/budget/add/"])
def test_an_admin_makes_and_changes_one(acting_as, admin, agent, new):
    browser = acting_as(admin)
    assert browser.post(new, TYPED | {"agents": "mailer", "shared": "on"}).status_code == 302
    made = Budget.objects.get()
    assert (made.window_seconds, made.agents, made.shared) == (7200, ["mailer"], True)
    page = browser.get(made.get_absolute_url())
    assert "at most $2,000 in calls to “Withdraw money” in any 2 hours." in words(page)
    assert (page.context["form"]["window"].value(), "<b>pay" in page.text) == (2, False)

    browser.post(made.get_absolute_url(), TYPED | {"cap": "5", "version": "1"})
    late = browser.post(made.get_absolute_url(), TYPED | {"cap": "6", "version": "1"})
    assert (late.status_code, Budget.objects.get().cap) == (400, 5)
    assert "Someone changed" in words(late)


@pytest.mark.parametrize(
    ("field", "change"),
    [
        ("sum", {"tools": "bank.balance"}),
        ("window", {"window": "999999"}),
        ("measure", {"measure": "", "sum": ""}),
        ("sum", {"sum": ""}),
        ("sum", {"measure": "calls"}),
    ],
)
def test_a_refused_form_names_the_field_and_keeps_the_rest(acting_as, admin, field, change):
    page = acting_as(admin).post("/budgets/new/", TYPED | change)
    assert (page.status_code, list(page.context["form"].errors)) == (400, [field])
    assert 'value="2000"' in page.text
    assert not Budget.objects.exists()


def test_auditors_look_and_reviewers_do_not(acting_as, auditor, reviewer, budget):
    url = budget(10).get_absolute_url()
    assert 'id="editor"' not in acting_as(auditor).get(url).text
    for who, looks in [(auditor, 200), (reviewer, 403)]:
        browser = acting_as(who)
        assert [browser.get(each).status_code for each in ("/budgets/", url)] == [looks] * 2
        assert browser.post(url, TYPED | {"version": "1"}).status_code == 403


@pytest.mark.parametrize(
    ("change", "said"),
    [({"tools": ["bank.wire"]}, "(gone)"), ({"sum": "cents"}, "has no argument")],
)
def test_a_broken_budget_is_flagged(acting_as, admin, budget, change, said):
    browser = acting_as(admin)
    budget(10)
    assert "broken" not in words(browser.get("/budgets/"))
    url = budget(10, **change).get_absolute_url()
    assert "broken" in words(browser.get("/budgets/"))
    page = words(browser.get(url))
    assert "A changed layer has broken this budget." in page
    assert said in page


def test_use_is_shown_in_a_fixed_number_of_queries(acting_as, admin, owner, budget, ran, approved):
    browser, url = acting_as(admin), budget(2000).get_absolute_url()
    ran(UP_TO_1000)
    request = approved(UP_TO_1000)

    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in map(browser.get, ("/budgets/", url)):
                assert "mailer $750 settled · $1,000 reserved · $250 left" in words(page)
                assert "style=" not in page.text
        return len(made)

    few = queries()
    for n in range(1, 9):
        other = Agent.objects.create(name=f"agent{n}", owner=owner)
        request.charges.add(
            Charge(agent=other, tool="bank.withdraw", sum="amount", amount=n), bulk=False
        )
        budget(n, name=f"budget {n}", window_seconds=n)
    assert queries() == few
    assert [browser.get(url, {"page": n}).text.count("<svg") for n in (1, 2)] == [6, 3]


def test_a_request_that_fits(acting_as, admin, budget, proved):
    budget(1500)
    page = acting_as(admin).get(proved(UP_TO_1000).get_absolute_url())
    assert "fits $1,500 of $1,500 left. This would take up to $1,000." in words(page)
    assert "override_budget" not in page.text


@pytest.mark.parametrize(
    ("source", "wanted", "reserved"),
    [
        (UP_TO_1000, "This would take up to $1,000.", "Reserved $1,000."),
        (NO_LIMIT, "No limit was proved", "Approved with no limit."),
    ],
)
def test_an_override(acting_as, admin, reviewer, budget, proved, source, wanted, reserved):
    spending, request = budget(900), proved(source)
    url, browser = request.get_absolute_url(), acting_as(admin)
    page = acting_as(reviewer).get(url)
    assert f"does not fit $900 of $900 left. {wanted}" in words(page)
    assert "Only an admin can override" in words(page)
    assert "override_budget" not in page.text
    for each in (url, f"/admin/approvals/request/{quote(request.id)}/change/"):
        assert 'name="override_budget">' in browser.get(each).text

    decision = {"decision": "approve", "digest": request.digest, "override_budget": "on"}
    page = browser.post(url, decision)
    assert (page.status_code, 'name="override_budget" checked' in page.text) == (400, True)
    page = browser.post(url, decision | {"comment": "<i>Agreed"}, follow=True)
    assert f"{reserved} It is settled when the run ends." in words(page)
    tasks.run(request.id)
    versions.delete(spending, admin)
    assert f"{reserved} Settled to $750. Overridden by adam: <i>Agreed" in words(browser.get(url))


def test_a_request_that_never_ran_settles_to_nothing(acting_as, reviewer, agent, budget, approved):
    budget(1000)
    request = approved(UP_TO_1000)
    submission.cancel(request.id, agent)
    page = words(acting_as(reviewer).get(request.get_absolute_url()))
    assert "Reserved $1,000. Settled to $0." in page
    assert "Overridden" not in page
