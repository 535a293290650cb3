"""Which runs can be resumed, and what the agent is told."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from approvals.base.errors import Conflict
from approvals.lifecycle import retention, review, submission
from approvals.models import Request
from approvals.workers import sweeper, tasks
from clauz3cli import mcp_tools, report
from tests.approvals.resuming.office import LETTERS, program, refuse, world


def test_another_agents_run_is_refused_as_if_it_did_not_exist(stopped, refusal, acting_as, rival):
    theirs = refusal(stopped().id, acting_as(rival))
    assert theirs == refusal("clr_" + "0" * 24) == refusal("é' OR 1=1")
    assert theirs[:2] == (400, "invalid") and "no such request, or it is not yours" in theirs[2]


def test_a_run_that_has_not_ended_early_is_refused_with_the_cause(proved, run, refusal, agent):
    waiting, cancelled = proved(LETTERS), proved(LETTERS)
    submission.cancel(cancelled.id, agent)
    causes = {run(proved(LETTERS)): "ran to its end", waiting: "not ended", cancelled: "never ran"}
    for request, cause in causes.items():
        status, code, detail = refusal(request.id)
        assert (status, code) == (409, "not-resumable") and cause in detail
    assert Request.objects.count() == 3


def test_a_run_from_before_a_restore_is_refused(stopped, refusal):
    first = stopped()
    call_command("after_restore")
    assert "restored from a backup" in refusal(first.id)[2]


def test_a_run_has_one_resume(stopped, resume, run, refusal):
    first = stopped()
    second = resume(first)
    waits = f"{first.id} is resumed by {second.id}. Wait for that one, revise it or cancel it."
    assert refusal(first.id) == (409, "already-resumed", waits)
    run(second)
    assert refusal(first.id)[2].endswith("That one finished.")


def test_of_many_resumes_at_once_one_is_accepted(stopped, agent, race):
    first = stopped()

    def submit(_):
        try:
            return submission.submit(
                agent, program=LETTERS, inputs={}, intent="", resumes=first.id
            ).state
        except Conflict as error:
            return error.code

    assert sorted(race(8, submit)) == ["already-resumed"] * 7 + ["proving"]


@pytest.mark.parametrize("end", ["rejected", "expired", "cancelled", "unproved"])
def test_a_resume_that_never_ran_gives_way_to_another(
    stopped, resume, run, refusal, reviewer, agent, api, end
):
    first = stopped()
    second = resume(first, "import os" if end == "unproved" else None)
    if end == "rejected":
        review.decide(second.id, reviewer, "reject", digest=second.digest, comment="Not now.")
    elif end == "cancelled":
        submission.cancel(second.id, agent)
    elif end == "expired":  # and no sweeper has noticed
        Request.objects.filter(pk=second.id).update(expires_at=second.created_at)
    third = resume(first)
    told = api.fetch(f"requests/{second.id}").json()
    assert (told["state"], told["to_resume"]) == (end, first.id)
    assert f"so resume {first.id} instead" in refusal(second.id)[2]
    assert run(third).state == "succeeded" and world.effects == ["ann", "bo", "cy", "di"]


def test_a_revision_of_a_resume_resumes_the_same_run(stopped, resume, api):
    first = stopped()
    revised = api.send("requests", {"program": LETTERS, "parent": resume(first).id}).json()
    assert revised["resumes"] == first.id


def test_a_retry_is_the_same_resume(stopped, api):
    body, key = {"program": LETTERS, "resumes": stopped().id}, {"Idempotency-Key": "k"}
    assert len({api.send("requests", body, headers=key).json()["id"] for _ in range(2)}) == 1
    assert api.send("requests", {"program": LETTERS}, headers=key).status_code == 422


def test_retention_waits_for_an_open_resume(stopped, resume, run, settings):
    first = stopped()
    second = resume(first)
    settings.RETENTION = timedelta(0)
    assert first not in retention.due()
    retention.erase(first.id)  # as a sweeper would that had listed it a moment before
    assert run(second).state == "succeeded" and world.effects == ["ann", "bo", "cy", "di"]
    sweeper.sweep()
    assert Request.objects.get(pk=first.id).erased_at


def test_a_chain_with_an_erased_run_is_refused(stopped, resume, run, refusal):
    first = stopped()
    second = run(resume(first, program("print(1 // len(names()[9:]))")))
    retention.erase(first.id)
    for each in first, second:
        status, code, detail = refusal(each.id)
        assert (status, code) == (409, "not-resumable")
        assert f"the calls of {first.id} have been erased" in detail


def test_each_message_offers_to_resume(stopped, api):
    first = stopped()
    told = api.fetch(f"requests/{first.id}").json()
    offer = f"submit a request that resumes {first.id}."
    assert told["to_resume"] == first.id and told["reason"].endswith(offer)
    assert f"--resumes {first.id}" in list(report.outcome(told))[-1]
    advice = mcp_tools._told(told).structured_content["advice"]
    assert f'submit_program with resumes="{first.id}"' in advice
    assert offer in api.send("requests", {"program": LETTERS, "parent": first.id}).json()["detail"]


def test_a_run_that_changed_nothing_offers_no_resume(proved, run, api):
    ended = run(proved(program("print(1 // len(names()[9:]))")))
    told = api.fetch(f"requests/{ended.id}").json()
    assert (told["state"], told["to_resume"]) == ("failed", None) and "resum" not in told["reason"]


def test_a_resume_that_cannot_start_is_not_told_to_submit_again(stopped, resume, reviewer, agent):
    first = stopped()
    second = resume(first)
    review.decide(second.id, reviewer, "approve", digest=second.digest)
    agent.tools = []
    agent.save()
    tasks.run(second.id)
    reason = Request.objects.get(pk=second.id).reason
    assert reason.endswith(f"resumes {first.id}.") and "again" not in reason


def test_the_schema_covers_resuming(api):
    schema = api.fetch("schema").json()
    shapes = schema["components"]["schemas"]
    assert "post" in schema["paths"]["/api/v1/requests/{id}/finding"]
    assert "resumes" in shapes["Submission"]["properties"]
    assert {"resumes", "to_resume"} <= shapes["Request"]["properties"].keys()
    assert "done_in" in shapes["Call"]["properties"] and "skipped" in str(shapes)


def test_a_standing_approval_covers_a_resume_but_cannot_be_one(api, reviewer, proved, run, resume):
    terms = {"program": LETTERS, "standing": {"days": 3, "runs_per_day": 2}}
    grant = api.send("requests", terms).json()
    tasks.prove(grant["id"])
    review.decide(grant["id"], reviewer, "approve", digest=grant["digest"])
    world.before["cy"] = refuse
    first = run(proved(LETTERS))
    assert "resumes no run" in api.send("requests", terms | {"resumes": first.id}).json()["detail"]
    second = run(resume(first))
    assert (second.grant_id, world.effects) == (grant["id"], ["ann", "bo", "cy", "di"])
    assert proved(LETTERS).state == "pending"
