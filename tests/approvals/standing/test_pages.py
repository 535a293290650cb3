import html
import re

import pytest

from approvals.models import Delivery
from approvals.services.notifications import wording
from tests.harness.sources import HELLO, program

PAYS = program(
    "if go:",
    "    withdraw(account, min(max(n, 0), 100))",
    parameters="account: str, n: int, go: bool, spare: list[int] = []",
)


@pytest.fixture
def read(acting_as, reviewer):
    """The words of a page, or of one of its sections."""

    def words(url, section=None, who=reviewer):
        page = acting_as(who).get(url if isinstance(url, str) else url.get_absolute_url()).text
        if section:
            page = re.search(rf'id="{section}">(.*?)</section>', page, re.S)[1]
        return " ".join(html.unescape(re.sub("<.*?>", "", page, flags=re.S)).split())

    return words


def test_it_says_what_one_run_and_all_together_can_do(asked, read):
    grant = asked(PAYS, days=30, runs_per_day=2)
    assert "It asks for 30 days, up to 2 runs a day" in read(grant, "terms")
    assert "What one run can do Up to 1 withdrawal, at most $100 in all" in read(grant, "tools")
    together = read(grant, "together")
    assert "all 60 runs together can do Up to 60 withdrawals, at most $6,000 in all" in together
    assert "Standing: 30 days, up to 2 runs a day. Each run: Up to 1 withdrawal" in read("/")


def test_no_limit_on_one_run_is_no_limit_on_all(asked, read):
    source = program("for n in ns:", '    withdraw("card", max(n, 0))', parameters="ns: list[int]")
    said = read(asked(source), "together")
    assert "Any number of withdrawals, with no limit on the total" in said


def test_it_says_what_each_input_can_influence(asked, read):
    said = read(asked(PAYS), "influence")
    assert re.search(r"account str Goes into the account in “[^”]+”\. n int Goes into the am", said)
    assert re.search(r"go bool Can affect whether and how often it does “", said)
    assert "spare list[int] It affects no call" in said
    assert "It takes no inputs" in read(asked(HELLO), "influence")


def test_an_inputs_type_stays_text(asked, acting_as, reviewer):
    source = "from typing import Literal\n" + program("print(x)", parameters="x: Literal['<b>']")
    page = acting_as(reviewer).get(asked(source).get_absolute_url()).text
    assert "<b>" not in page and "what the agent gets back" in page


def test_a_revision_says_that_the_terms_changed(proved, asked, read):
    grant = asked(HELLO, days=1, runs_per_day=1, parent=proved().id)
    assert "for 1 day, up to 1 run a day. Before, it asked for one run." in read(grant, "changes")


def test_the_list_has_what_stands_with_its_runs_and_what_has_ended(
    granted, asked, night, decide, read, reviewer, acting_as
):
    asked()
    assert "Nothing stands" in read("/standing/")
    grant = granted(runs_per_day=9)
    uses = [night() for _ in range(4)]
    desk = acting_as(reviewer)
    assert "It has approved 4 runs: 4 today, of the 9 allowed." in read("/standing/")
    assert [each.id in desk.get("/standing/").text for each in uses] == [False, True, True, True]
    assert all(each.id in desk.get("/", {"q": grant.id}).text for each in uses)
    assert grant.get_absolute_url() in desk.get(uses[0].get_absolute_url()).text
    decide(grant, reviewer, "withdraw")
    assert "Nothing stands" in read("/standing/")
    assert "rita revoked it. It has approved 4 runs." in read("/standing/?tab=ended")


def test_the_list_has_only_what_the_viewer_may_see(asked, decide, policy, person, read):
    fay = person("fay", "reviewer", "finance")
    policy(group="finance")
    decide(asked(), fay)
    assert "Nothing stands" in read("/standing/") and "mailer" in read("/standing/", who=fay)


def test_an_auditor_is_not_offered_to_revoke(granted, read, auditor):
    grant = granted()
    assert "Revoke it" in read(grant) and "Revoke it" not in read(grant, who=auditor)


def test_the_admin_site_shows_the_same_and_can_approve_and_revoke(asked, acting_as, admin, read):
    grant = asked()
    url = f"/admin/approvals/request/{grant.id}/"
    for choice, offer, state in [
        ("approve", "Approve for 30 days", "standing"),
        ("withdraw", "Revoke it", "cancelled"),
    ]:
        said = read(f"{url.replace('_', '_5F')}change/", who=admin)
        assert offer in said and "30 days, up to 2" in said and "Up to 300 emails" in said
        acting_as(admin).post(f"{url}decide/", {"decision": choice, "digest": grant.digest})
        grant.refresh_from_db()
        assert grant.state == state


def test_the_notice_to_reviewers_says_that_it_would_stand(asked):
    note = wording.note(Delivery(request=asked(), was="proving", state="pending"))
    assert "a standing approval: 30 days, up to 2 runs a day, with any inputs" in note.body
