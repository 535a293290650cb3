"""A run that catches a tool's failure, and goes on."""

import pytest
from django.utils.html import strip_tags

from approvals.base.signing import public_keys
from approvals.governance.budgets import ledger
from clauz3cli import report
from records import kept
from tests.harness.sources import program


def skipping(*then):
    return program(
        'for to in ["ann@example.com", "bo@example.com, cy@example.com"]:',
        "    try:",
        '        send_email(to, "Hi")',
        "    except clauz3.ToolError:",
        "        pass",
        *then,
    )


@pytest.fixture
def desk(acting_as, reviewer):
    return acting_as(reviewer)


def test_it_succeeds_and_everyone_is_told_what_failed(ran, api, desk, outbox):
    request = ran(skipping())
    answer = api.fetch(f"requests/{request.id}")
    assert (request.state, len(outbox())) == ("succeeded", 1)
    assert [each["status"] for each in answer.json()["run"]["calls"]] == ["done", "failed"]
    assert len(kept.verify(answer.text, public_keys())) == 2

    *_, call, last = report.outcome(answer.json())
    assert "-> failed: " in call and "is not one bare address" in call
    assert last == f"Request {request.id} succeeded, but 1 of its calls failed."

    page = desk.get(request.get_absolute_url()).text
    assert "run to the end, but 1 of its 2 calls failed." in strip_tags(page)
    assert "Did it take effect?" not in page
    narrowed = desk.get(request.get_absolute_url(), {"calls": "failed"})
    assert [each.number for each in narrowed.context["calls"].rows] == [2]


def test_only_the_failure_that_ended_a_run_is_in_doubt(ran):
    request = ran(skipping('withdraw("nowhere", 1)'))
    assert [each.in_doubt for each in request.run.calls.all()] == [False, False, True]


def test_the_failed_call_counts_toward_a_budget(ran, budget, agent):
    mails = budget(10, tools=["email.send_email"], sum="")
    ran(skipping())
    assert ledger.used(mails, agent) == 2
