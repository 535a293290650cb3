import pytest

from approvals.base import dispatch
from approvals.governance.rules import trials
from approvals.lifecycle import review
from approvals.models import Rule, Trial
from approvals.workers import sweeper, tasks
from tests.harness.sources import HELLO, OVERSPENDS, TWO_EMAILS, program

DRAFT = {
    "name": "mail",
    "action": "approve",
    "tools": ["email.send_email"],
    "irreversible_ok": "on",
    "clauses.0.contract": "email.at_most",
    "clauses.0.args.count": "1",
    "do": "try",
}


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


@pytest.fixture
def sent(monkeypatch):
    messages = []
    for module in tasks, dispatch:
        monkeypatch.setattr(module, "send", lambda task, pk: messages.append((task.name, pk)))
    return messages


def tried(desk, url="/rules/new/", **changes):
    page = desk.post(url, DRAFT | changes)["Location"]
    trial = Trial.objects.latest("pk")
    while not Trial.objects.get(pk=trial.pk).finished_at:
        tasks.try_rule(trial.pk)
    return desk.get(page)


def test_a_draft_shows_what_would_change_and_whom_it_would_overrule(desk, proved, reviewer, sent):
    waiting, refused = proved(HELLO), proved(HELLO)
    review.decide(refused.id, reviewer, "reject", digest=refused.digest, comment="No.")
    proved(TWO_EMAILS), proved(OVERSPENDS), proved(program('withdraw("card", 1)'))
    page = tried(desk)
    assert [
        (r["request"], r["before"], r["after"], r["overrules"]) for r in page.context["rows"]
    ] == [
        (refused, "review", "approve", True),
        (waiting, "review", "approve", False),
    ]
    assert "It would approve 1 request that a person rejected" in page.text
    assert "last 4 proved requests" in page.text
    waiting.refresh_from_db()
    assert (waiting.state, Rule.objects.count()) == ("pending", 0)


def test_a_draft_takes_the_place_of_its_saved_version(desk, proved, rule, sent):
    saved = rule(("email.at_most", 2))
    proved(HELLO), proved(TWO_EMAILS)
    page = tried(desk, saved.get_absolute_url(), version=1)
    assert [(row["before"], row["after"]) for row in page.context["rows"]] == [
        ("approve", "review")
    ]
    form = desk.get(f"{page.context['editor']}?trial={Trial.objects.get().pk}").context["form"]
    assert (form["clauses.0.args.count"].value(), form["version"].value()) == ("1", 1)


@pytest.mark.parametrize(
    ("source", "heading"),
    [(HELLO, "is approved"), (TWO_EMAILS, "is sent to a person"), ("def (", "is not proved")],
)
def test_a_draft_is_tried_on_a_pasted_program(desk, source, heading):
    assert f"program {heading}" in tried(desk, program=source).text


def test_a_trial_works_in_slices_and_shows_its_progress(desk, proved, monkeypatch, sent):
    monkeypatch.setattr(trials, "_SLICE_SECONDS", 0)
    proved(), proved()
    url = desk.post("/rules/new/", DRAFT)["Location"]
    trial = Trial.objects.get()
    sweeper.sweep()
    tasks.try_rule(trial.pk)
    page = desk.get(url)
    assert "1 of 2 requests" in page.text and page["Refresh"]
    assert sent == [("approvals.try", trial.pk)] * 2


def test_a_trial_that_keeps_failing_ends_with_the_cause(desk, monkeypatch, later):
    url = desk.post("/rules/new/", DRAFT)["Location"]
    monkeypatch.setattr(trials.resolving, "in_force", lambda: 1 / 0)
    for _ in range(3):
        assert desk.get(url).has_header("Refresh")
        tasks.try_rule(Trial.objects.get().pk)
        later(seconds=10)
    page = desk.get(url)
    assert "ZeroDivisionError" in page.text and not page.has_header("Refresh")
