"""What people and agents are told of a program that may raise."""

import html
import json

import pytest
from django.contrib.admin.utils import quote
from django.utils.html import strip_tags

from approvals.lifecycle import retention, submission
from approvals.models import AuditEvent, Request
from approvals.web.pages.request.stops import lines_in_words
from approvals.workers import tasks
from clauz3cli import report
from tests.harness.sources import HELLO, STOPS_EARLY, STOPS_PARTWAY

PARTWAY, EARLY = "It may stop partway", "It may stop before it changes anything"


@pytest.fixture
def read(acting_as, admin):
    """A page's words."""
    desk = acting_as(admin)
    return lambda url: " ".join(html.unescape(strip_tags(desk.get(url).text)).split())


@pytest.mark.parametrize(
    ("source", "said", "unsaid", "mark"),
    [
        (STOPS_EARLY, EARLY, PARTWAY, "may stop before any change"),
        (STOPS_PARTWAY, PARTWAY, EARLY, "may stop partway"),
    ],
    ids=["early", "partway"],
)
def test_it_reaches_a_reviewer_who_is_told_when_it_may_stop(
    proved, read, agent, source, said, unsaid, mark
):
    request = proved(source)
    assert (request.state, request.proof["verdict"]) == ("pending", "bounded")
    assert '"verdict":"bounded"' in AuditEvent.objects.get(kind="request.pending").content
    for url in request.get_absolute_url(), f"/admin/approvals/request/{quote(request.id)}/change/":
        text = read(url)
        assert said in text and unsaid not in text
        assert "Sends at most 1 email." in text and "limits above still hold." in text
    assert mark in read("/") and mark in read(f"/agents/{agent.pk}/")


def test_a_stop_partway_is_shown_with_its_line(proved, read):
    text = read(proved(STOPS_PARTWAY).get_absolute_url())
    assert "at line 9. What it has done by then stays done" in text
    assert 'Line 9 after a change print(100 // (balance("card") - 750))' in text


def test_a_stop_that_comes_true_leaves_what_was_done(ran, outbox):
    request = ran(STOPS_PARTWAY)
    assert (request.state, request.run.line, len(outbox())) == ("failed", 9, 1)
    assert "ZeroDivisionError" in request.reason


def test_a_revision_that_may_now_stop_partway_says_so(proved, agent, read):
    parent = proved(STOPS_EARLY)
    revision = submission.submit(
        agent, program=STOPS_PARTWAY, inputs={}, intent="", parent=parent.id
    )
    tasks.prove(revision.id)
    assert "new It may stop partway." in read(revision.get_absolute_url())


def test_the_agent_is_told_by_a_check_which_still_suggests(api):
    pk = api.send("checks", {"program": STOPS_PARTWAY}).json()["id"]
    tasks.check(pk)
    checked = api.fetch(f"checks/{pk}").json()
    assert [(e["line"], e["after_change"]) for e in checked["proof"]["stops"]] == [(9, True)]
    assert checked["suggestions"]
    printed = "\n".join(report.check(checked))
    assert printed.startswith("Bounded") and f"{PARTWAY}, after a change" in printed


@pytest.fixture
def quoting(proved):
    """A request whose stop and warning quote what an agent wrote."""
    request, sly = proved(), "<b>PRIVATE</b>\u202e"
    stops = [{"line": 9, "message": sly, "after_change": True}]
    warnings = [{"code": "blanket-except", "line": 9, "message": sly, "hint": sly}]
    request.proof |= {"verdict": "bounded", "stops": stops, "warnings": warnings}
    request.save()
    return request


def test_what_a_stop_or_a_warning_quotes_stays_text(quoting, acting_as, reviewer):
    page = acting_as(reviewer).get(quoting.get_absolute_url()).text
    assert page.count("&lt;b&gt;PRIVATE") == 3 and "<b>" not in page and "\u202e" not in page


def test_erasing_keeps_only_the_lines(quoting, agent, read):
    submission.cancel(quoting.id, agent)
    retention.erase(quoting.id)
    assert "PRIVATE" not in json.dumps(Request.objects.get().proof)
    assert "after it has changed something, at line 9." in read(quoting.get_absolute_url())


def test_a_proof_of_the_first_release_has_no_stops(proved, read, api):
    request = proved(HELLO)
    request.proof = {k: v for k, v in request.proof.items() if k not in ("stops", "warnings")}
    request.save()
    assert "may stop" not in read(request.get_absolute_url()) + read("/")
    shown = api.fetch(f"requests/{request.id}").json()["proof"]
    assert (shown["stops"], shown["warnings"]) == ([], [])
    assert next(report.verdict(request.proof)) == "Proved:"


@pytest.mark.parametrize(
    ("lines", "ending"),
    [([4], "line 4"), ([4, 7, 9], "lines 4, 7 and 9"), ([*range(1, 31)], "10, 11 and 19 more")],
)
def test_lines_are_named_in_words(lines, ending):
    assert lines_in_words(lines).endswith(ending)
