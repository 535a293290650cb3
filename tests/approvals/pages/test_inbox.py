from django.utils.html import strip_tags

from approvals.pages import inbox
from tests.harness.sources import program


def test_an_empty_inbox_says_so(acting_as, reviewer):
    assert "No approval requests yet" in acting_as(reviewer).get("/").text


def test_a_row_says_who_wants_what(proved, acting_as, reviewer):
    request = proved()
    proved(program('withdraw("checking", 900)'))
    text = strip_tags(acting_as(reviewer).get("/").text)
    for expected in request.id, "Pending", "mailer", "Sends at most 1 email.", "email: covered":
        assert expected in text
    assert "bank: no guarantee" in text


def test_what_is_settled_moves_to_the_history(proved, ran, acting_as, reviewer):
    waiting, done = proved(), ran()
    shown = acting_as(reviewer).get("/").context
    assert (list(shown["waiting"]), list(shown["history"])) == ([waiting], [done])


def test_a_long_inbox_has_pages_and_few_queries(
    proved, acting_as, reviewer, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(inbox, "PAGE_SIZE", 8)
    last = [proved() for _ in range(9)][-1]
    desk = acting_as(reviewer)
    with django_assert_max_num_queries(8):
        first_page = desk.get("/").text
    assert last.id not in first_page and "?waiting=2" in first_page
    assert last.id in desk.get("/?waiting=2").text
    assert desk.get("/?waiting=x").status_code == 200


def test_what_is_overdue_is_in_the_history_without_the_sweeper(proved, acting_as, reviewer, later):
    request = proved()
    later(days=4)
    shown = acting_as(reviewer).get("/").context
    assert list(shown["waiting"]) == []
    assert [(each.id, each.state) for each in shown["history"]] == [(request.id, "expired")]
