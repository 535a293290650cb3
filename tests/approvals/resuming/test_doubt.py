"""Calls whose outcome was lost, and results that come after a worker was given up."""

import pytest

from approvals.governance.budgets import ledger
from approvals.lifecycle import recovery
from approvals.models import AuditEvent, Request
from approvals.workers.journal import DatabaseJournal
from records.journal import Call
from tests.approvals.resuming.office import LETTERS, give_up_on, kill, program, world

EVERYONE = ["ann", "bo", "cy", "di"]
BO = 3  # the number of the call that writes to him


@pytest.mark.parametrize("happened", [True, False])
def test_a_call_in_doubt_blocks_until_a_person_records_what_happened(
    proved, run, resume, refusal, acting_as, reviewer, happened
):
    (world.after if happened else world.before)["bo"] = kill
    first, desk = run(proved(LETTERS)), acting_as(reviewer)
    status, code, detail = refusal(first.id)
    assert (status, code) == (409, "call-in-doubt") and first.url in detail
    assert "It cannot be resumed until" in desk.get(first.get_absolute_url()).text

    found = {"number": BO, "happened": happened, "comment": "From the post book."}
    assert desk.send(f"requests/{first.id}/finding", found).status_code == 200
    assert AuditEvent.objects.get(kind="call.resolved").actor == "person:rita"
    assert desk.send(f"requests/{first.id}/finding", found).json()["code"] == "not-in-doubt"
    assert (run(resume(first)).state, world.effects) == ("succeeded", EVERYONE)


def test_only_those_who_may_decide_it_can_record_that(
    proved, run, refusal, acting_as, reviewer, auditor, agent, person, policy
):
    world.after["bo"] = kill
    first = run(proved(LETTERS))
    insider = person("pat", "reviewer", "post")
    policy(group="post")
    route, found = f"requests/{first.id}/finding", {"number": BO, "happened": False, "comment": "?"}
    answers = [acting_as(each).send(route, found) for each in (agent, auditor, reviewer)]
    assert all(each.status_code in (403, 404) for each in answers)
    for wrong in {"number": 0}, {"happened": None}, {"comment": " "}:
        assert acting_as(insider).send(route, found | wrong).json()["code"] == "invalid"
    assert refusal(first.id)[1] == "call-in-doubt"
    assert acting_as(insider).send(route, found).status_code == 200


def test_a_failure_that_the_tool_did_not_expect_is_in_doubt(proved, run, refusal):
    world.after["bo"] = lambda: 1 / 0
    assert refusal(run(proved(LETTERS)).id)[1] == "call-in-doubt"


@pytest.mark.parametrize(
    ("line", "code"),
    [('open_ticket("leak")', "finished"), ('print(open_ticket("leak"))', "answer-lost")],
)
def test_an_answer_that_was_lost_is_never_made_up(
    proved, run, resume, reviewer, acting_as, line, code
):
    world.after["leak"] = kill
    first = run(proved(program(line)))
    recovery.record_finding(first.id, 1, True, "It is there.", reviewer)
    second = resume(first)
    assert "no answer was recorded" in acting_as(reviewer).get(second.get_absolute_url()).text
    assert (run(second).run.code, world.effects) == (code, ["leak"])


def test_a_late_result_settles_the_doubt(proved, run, resume):
    first = proved(LETTERS)
    world.before["bo"] = lambda: give_up_on(first)
    assert run(first).run.calls.get(number=BO).late
    assert (run(resume(first)).state, world.effects) == ("succeeded", EVERYONE)


def test_a_late_result_overturns_a_finding_and_ends_the_resume_that_rested_on_it(
    proved, run, resume, reviewer, budget
):
    letters = budget(8, tools=["office.post"], sum="")
    first = proved(LETTERS)

    def meanwhile():
        give_up_on(first)
        recovery.record_finding(first.id, BO, False, "Not in the post book.", reviewer)
        resume(first)

    world.before["bo"] = meanwhile
    run(first)
    second = first.resumptions.get()
    assert second.state == "failed" and second.reason.endswith(f"resumes {first.id}.")
    assert AuditEvent.objects.filter(subject=first.id, kind="call.overturned").exists()
    assert (run(resume(first)).state, world.effects) == ("succeeded", EVERYONE)
    assert ledger.used(letters) == 4


def test_a_late_result_stops_a_running_resume_before_it_repeats_the_call(
    proved, run, resume, reviewer
):
    world.after["bo"] = kill
    first = run(proved(LETTERS))
    recovery.record_finding(first.id, BO, False, "Not in the post book.", reviewer)
    result = Call(number=BO, tool="office.post", line=7, arguments='{"to":"bo"}', answer="null")
    world.names = ["cy", "bo", "ann", "di"]
    world.after["cy"] = lambda: DatabaseJournal(first.run).record_result(result)
    second = run(resume(first))
    assert (second.run.code, world.effects) == ("resume-outdated", ["ann", "bo", "cy"])
    assert (run(resume(second)).state, world.effects) == ("succeeded", EVERYONE)


def test_a_worker_that_hung_while_it_announced_a_call_does_not_make_it(
    proved, run, later, monkeypatch
):
    announce = DatabaseJournal._begin

    def slowly(journal, call, renewal):
        made = announce(journal, call, renewal)
        if call.number == BO:
            later(minutes=5)
        return made

    monkeypatch.setattr(DatabaseJournal, "_begin", slowly)
    first = run(proved(LETTERS))
    assert (Request.objects.get(pk=first.id).run.code, world.effects) == ("lease-lost", ["ann"])
