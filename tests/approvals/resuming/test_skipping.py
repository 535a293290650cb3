"""What a resumed run skips, what it makes, and what its records say."""

import json

import pytest

from approvals.base.signing import public_keys
from approvals.governance.budgets import ledger
from approvals.lifecycle import previews, review
from approvals.models import AuditEvent, Call, Request
from approvals.workers import tasks
from records import kept
from records.receipts import Receipt
from records.signing import BadDocument
from tests.approvals.resuming.office import LETTERS, POSTS, program, refuse, world

TICKET = program('number = open_ticket("leak")', 'post("cy")', "print(number)")
PAYS = program("for name in names()[:4]:", "    pay(name, 10)")


def statuses(request):
    return [call.status for call in request.run.calls.all()]


def test_changes_that_finished_are_skipped_and_reads_are_made_afresh(stopped, resume, run):
    first = stopped()
    world.names = ["eve", "bo", "ann", "cy"]
    second = run(resume(first))
    assert second.state == "succeeded" and world.effects == ["ann", "bo", "eve", "cy"]
    assert statuses(second) == ["done", "done", "skipped", "skipped", "done"]
    assert AuditEvent.objects.filter(subject=second.id, kind="call.skipped").count() == 2


def test_a_call_that_differs_in_an_argument_or_its_tool_is_made(stopped, resume, run):
    first = stopped(program('pay("ann", 10)', 'post("bo")', 'post("cy")'))
    other = program('pay("ann", 11)', 'open_ticket("bo")', 'pay(amount=10, to="ann")')
    assert statuses(run(resume(first, other))) == ["done", "done", "skipped"]


def test_a_tool_error_that_was_caught_is_tried_again(stopped, resume, run):
    world.before["ann"] = refuse
    body = ("try:", '    post("ann")', "except clauz3.ToolError:", "    pass", 'post("bo")')
    second = run(resume(stopped(program(*body, 'post("cy")'))))
    assert statuses(second) == ["done", "skipped", "done"]


def test_a_skipped_call_gets_its_recorded_answer(stopped, resume, run):
    second = run(resume(stopped(TICKET)))
    assert (second.run.output, world.effects) == ("101\n", ["leak", "cy"])


@pytest.mark.parametrize("recorded", ["0", '"101"'], ids=["postcondition", "type"])
def test_a_recorded_answer_is_checked_again(stopped, resume, run, recorded):
    first = stopped(TICKET)
    first.run.calls.filter(number=1).update(answer=recorded)  # as a laxer layer would have left it
    second = run(resume(first))
    assert (second.run.code, world.effects) == ("bad-answer", ["leak"])
    assert "Its recorded answer was refused" in second.reason


def test_a_skipped_call_helps_to_meet_a_guarantee(stopped, resume, run):
    source = program('post("ann")', 'post("cy")', guarantee="at_least(2)")
    assert run(resume(stopped(source))).state == "succeeded"


def allow_three(proof):
    [promise] = proof["guarantees"]
    promise["args"]["n"] = 3


def expect_three(proof):
    [entry] = (each for each in proof["worst_case"] if each["tool"] == "office.post")
    entry["calls"] = 3


@pytest.mark.parametrize(
    ("lie", "code"), [(allow_three, "guarantee-broken"), (expect_three, "worst-case-passed")]
)
def test_a_skipped_call_counts_against_a_limit(stopped, resume, run, misproving, lie, code):
    first = stopped()
    with misproving(lie):
        second = resume(first)
    assert (run(second).run.code, world.effects) == (code, ["ann", "bo", "cy"])


def test_a_budget_is_charged_once_and_need_only_have_room_for_the_rest(
    budget, stopped, resume, run
):
    spending = budget(50, tools=["office.pay"])
    first = stopped(PAYS)
    assert ledger.used(spending) == 30  # the call that failed stays charged
    assert run(resume(first)).state == "succeeded"
    assert ledger.used(spending) == 50


def test_room_that_was_left_for_what_is_done_cannot_be_spent_on_something_else(
    budget, stopped, resume, run
):
    spending = budget(50, tools=["office.pay"])
    first = stopped(PAYS)
    world.names = ["eve", "fay", "gus", "hal"]
    assert run(resume(first)).run.code == "over-budget"
    assert (ledger.used(spending), world.effects) == (50, ["ann", "bo", "eve", "fay"])


def test_each_recorded_call_is_used_once_along_a_chain(stopped, resume, run):
    world.names = ["ann", "bo", "ann", "cy"]
    first = stopped(at="bo")
    world.before["cy"] = refuse
    second = run(resume(first))
    assert statuses(second)[1:] == ["skipped", "done", "done", "failed"]
    world.names = ["ann", "ann", "ann", "bo"]
    third = run(resume(second))
    done_in = [call.done_in for call in third.run.calls.all()][1:]
    assert done_in == [first.id, second.id, "", second.id]


def test_a_link_that_died_before_it_reached_a_call_passes_it_on(stopped, resume, run):
    first = stopped()
    world.before["eve"] = refuse
    second = run(resume(first, program('post("eve")')))
    assert run(resume(second, LETTERS)).state == "succeeded"
    assert world.effects == ["ann", "bo", "cy", "di"]


def test_the_receipt_signs_what_is_skipped(stopped, resume, run, reviewer):
    first = stopped()
    second = resume(first)
    review.decide(second.id, reviewer, "approve", digest=second.digest)
    second = Request.objects.get(pk=second.id)
    assert Receipt.verify(second.receipt.jws, public_keys()).resumes["id"] == first.id
    assert "resumes" not in Receipt.verify(first.receipt.jws, public_keys()).claims()

    Call.objects.filter(run=first.run, number=2).update(arguments='{"to":"eve"}')
    assert (run(second).run.code, world.effects) == ("bad-receipt", ["ann", "bo"])


@pytest.mark.parametrize(
    "forge",
    [
        lambda told: told.update(resumes=None),
        lambda told: told["run"]["calls"][1].update(status="done"),
        lambda told: told["run"]["calls"][1].update(status="done", done_in=None),
        lambda told: told["run"]["calls"][3].update(status="skipped", done_in=told["resumes"]),
    ],
)
def test_a_kept_resume_verifies_and_a_forged_one_does_not(stopped, resume, run, api, forge):
    told = api.fetch(f"requests/{run(resume(stopped())).id}").json()
    assert len(kept.verify(json.dumps(told), public_keys())) == 2
    forge(told)
    with pytest.raises(BadDocument):
        kept.verify(json.dumps(told), public_keys())


@pytest.mark.parametrize(("last", "code"), [("di", "finished"), ("eve", "preview-changed")])
def test_a_preview_leaves_out_what_is_skipped_and_can_be_pinned(
    stopped, resume, run, reviewer, acting_as, api, last, code
):
    second = resume(stopped(program(*POSTS)))
    tasks.preview(previews.start(second.id, reviewer).id)
    shown = acting_as(reviewer).fetch(f"requests/{second.id}/preview").json()
    assert [each["arguments"]["to"] for each in shown["calls"]] == ["cy", "di"]
    assert [each["arguments"]["to"] for each in shown["skipped"]] == ["ann", "bo"]

    world.names[-1] = last
    assert run(second, preview=shown["id"]).run.code == code
    if code == "finished":
        assert world.effects == ["ann", "bo", "cy", "di"]
    else:
        told = api.fetch(f"requests/{second.id}").json()
        assert (world.effects, told["run"]["calls"]) == (["ann", "bo"], [])
        assert told["reason"].endswith(f"resumes {second.id}.") and "again" not in told["reason"]
        assert '"eve"' not in json.dumps(told) and '"di"' not in json.dumps(told)
