import pytest
from django.core.management import call_command

from approvals.governance.budgets import ledger
from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import running, submission
from approvals.models import AuditEvent, Request
from approvals.workers import sweeper, tasks
from approvals.workers.journal import DatabaseJournal
from records.journal import Call
from tests.harness.sources import HELLO, program


@pytest.fixture
def in_doubt(approved, later):
    request = approved(program('withdraw("checking", 5)'))
    call = Call(
        number=1, tool="bank.withdraw", line=7, arguments='{"account":"checking","amount":5}'
    )
    DatabaseJournal(running.start(request.receipt, "lost", recheck(request))).about_to_call(call)
    later(minutes=5)
    sweeper.sweep()
    return request


@pytest.mark.parametrize(("happened", "charged"), [("yes", 5), ("no", 0)])
def test_a_person_records_what_really_happened(
    budget, in_doubt, acting_as, reviewer, auditor, api, happened, charged
):
    spending, url, desk = budget(10), in_doubt.get_absolute_url(), acting_as(reviewer)
    finding = {"number": 1, "happened": happened, "comment": "The <bank> says so."}
    assert "Did it take effect?" in desk.get(url).text
    page = acting_as(auditor).post(f"{url}finding/", finding, follow=True).text
    assert "Only its reviewers" in page and "The &lt;bank&gt; says so." in page
    assert ledger.used(spending) == 5

    assert "rita found that it" in desk.post(f"{url}finding/", finding, follow=True).text
    again = desk.post(f"{url}finding/", finding | {"happened": "no"}, follow=True)
    assert "not in doubt" in again.text and ledger.used(spending) == charged
    [call] = api.fetch(f"requests/{in_doubt.id}").json()["run"]["calls"]
    assert (call["status"], call["happened"], call["found_by"]) == (
        "unknown",
        bool(charged),
        "rita",
    )
    assert AuditEvent.objects.get(kind="call.resolved").actor == "person:rita"


def test_after_a_restore_nothing_that_was_open_can_run(submitted, proved, approved, ran, outbox):
    started = approved()
    running.start(started.receipt, "worker", recheck(started))
    made = [submitted(), proved(), approved(), started, ran()]
    call_command("after_restore")
    for each in made:
        tasks.prove(each.id), tasks.run(each.id)
    states = [Request.objects.get(pk=each.id).state for each in made]
    assert (states, len(outbox())) == (["cancelled"] * 3 + ["interrupted", "succeeded"], 1)


def test_an_agent_may_have_only_so_many_requests_open(settings, api, acting_as, rival, agent):
    settings.OPEN_REQUESTS, body = 2, {"program": HELLO}
    first, second, refused = (api.send("requests", body) for _ in range(3))
    assert (refused.status_code, refused.json()["code"]) == (429, "too-many-open")
    assert int(refused["Retry-After"]) > 0
    assert acting_as(rival).send("requests", body).status_code == 202
    assert api.send("requests", body | {"parent": second.json()["id"]}).status_code == 202
    submission.cancel(first.json()["id"], agent)
    assert api.send("requests", body).status_code == 202
