import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from approvals.lifecycle import review
from approvals.web.pages.inbox import views
from tests.harness.sources import program


def test_an_empty_inbox_says_so(acting_as, reviewer):
    assert "No approval requests yet" in acting_as(reviewer).get("/").text


def test_a_row_says_who_wants_what(proved, acting_as, reviewer):
    request = proved(intent="Greet Jie. " + "More words. " * 800)
    proved(program('withdraw("checking", 900)'))
    proved(program('withdraw("checking", balance("card"))'))
    text = strip_tags(acting_as(reviewer).get("/").text)
    for expected in request.id, "mailer", "1 email to 1 address jie@example.com", "Greet Jie.":
        assert expected in text
    assert "1 withdrawal, $900" in text and text.count("bank: no guarantee") == 1
    assert text.count("More words.") < 20
    assert "2\xa0days, 23\xa0hours left" in text


def rows(client, **query):
    return client.get("/", query).context["page"].rows


def test_each_request_is_under_one_tab(policy, proved, ran, acting_as, reviewer):
    done = ran()
    policy(approvals=2)
    new, voted, asked = proved(), proved(), proved()
    review.decide(voted.id, reviewer, "approve", digest=voted.digest)
    review.decide(asked.id, reviewer, "request_info", digest=asked.digest, comment="Why?")
    desk = acting_as(reviewer)
    found = [rows(desk, tab=tab) for tab in ("me", "others", "agent", "history")]
    assert found == [[new], [voted], [asked], [done]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "JIE@example hello"}, [0]),
        ({"q": "rent 900"}, [1]),
        ({"q": "%"}, []),
        ({"q": "mailer"}, [1, 0]),
        ({"tool": "bank.withdraw"}, [1]),
        ({"agent": "rival"}, []),
        ({"agent": "nobody"}, []),
        ({"page": "\u0662" * 30}, [0, 1]),
        ({"page": "x", "tab": "y"}, [0, 1]),
    ],
)
def test_search_and_filters(proved, acting_as, reviewer, rival, query, expected):
    made = [proved(), proved(program('withdraw("checking", 900)'), intent="The rent")]
    desk = acting_as(reviewer)
    assert rows(desk, **query) == [made[each] for each in expected]
    assert rows(desk, q=made[1].id[:14]) == [made[1]]


def test_a_long_inbox_has_pages_and_no_more_queries(
    policy, proved, acting_as, reviewer, admin, monkeypatch
):
    monkeypatch.setattr(views, "PAGE_SIZE", 8)
    policy(approvals=2)
    desk, counts = acting_as(reviewer), []
    for more in 1, 8:
        for last in [proved() for _ in range(more)]:
            review.decide(last.id, admin, "approve", digest=last.digest)
        with CaptureQueriesContext(connection) as queries:
            first_page = desk.get("/").text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert last.id not in first_page and "?page=2" in first_page
    assert rows(desk, page=2) == [last]


def test_a_poll_gets_a_page_only_if_it_changed(proved, acting_as, reviewer, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    desk = acting_as(reviewer)
    stamp = {"Clauz3-Stamp": desk.get("/").context["stamp"]}
    assert desk.get("/", headers=stamp).status_code == 204
    assert proved().id in desk.get("/", headers=stamp).text


def test_what_is_overdue_is_in_the_history_without_the_sweeper(proved, acting_as, reviewer, later):
    proved()
    later(days=4)
    desk = acting_as(reviewer)
    assert rows(desk) == []
    assert [each.state for each in rows(desk, tab="history", state="expired")] == ["expired"]
