import pytest

from approvals.lifecycle import review
from approvals.models import Request
from approvals.workers import tasks
from tests.harness.sources import HELLO, OVERSPENDS, program

TO_BO = HELLO.replace("jie@", "bo@")


@pytest.fixture
def revise(api):
    def submit(parent, source=TO_BO):
        made = api.send("requests", {"program": source, "parent": parent.id}).json()
        tasks.prove(made["id"])
        return Request.objects.get(pk=made["id"])

    return submit


def test_a_revision_supersedes_and_starts_with_no_votes(
    policy, proved, revise, api, reviewer, admin
):
    policy(approvals=2)
    old = proved()
    review.decide(old.id, reviewer, "approve", digest=old.digest)
    new = revise(old, HELLO)
    seen = api.fetch(f"requests/{old.id}").json()
    assert (seen["state"], seen["superseded_by"], seen["settled"]) == ("superseded", new.id, True)
    review.decide(new.id, admin, "approve", digest=new.digest)
    seen = api.fetch(f"requests/{new.id}").json()
    assert (seen["state"], seen["parent"]) == ("pending", old.id)


def test_it_is_compared_with_the_last_that_was_proved(proved, revise, acting_as, reviewer):
    old = proved()
    review.decide(old.id, reviewer, "request_info", digest=old.digest, comment="Why Jie?")
    page = acting_as(reviewer).get(revise(revise(old, OVERSPENDS)).get_absolute_url())
    changes = page.context["changes"]
    assert changes["reworded"] == [
        "Emails go only to &quot;<del>jie@example.com</del><ins>bo@example.com</ins>&quot;."
    ]
    assert ("added", '    send_email("bo@example.com", "Hello from clauz3")') in changes["source"]
    assert "Why Jie?" in page.text


def test_a_parent_outside_the_reviewers_remit_stays_hidden(
    policy, proved, revise, acting_as, reviewer
):
    policy(tools=["email.send_email"], group="press")
    new = revise(proved(), "def main() -> None:\n    pass\n")
    assert "jie@" not in acting_as(reviewer).get(new.get_absolute_url()).text


def test_what_is_approved_or_replaced_cannot_be_revised(approved, ran, proved, revise, api):
    replaced = proved()
    revise(replaced)
    revise(unproved := proved(OVERSPENDS))
    failed = ran(program('withdraw("checking", 5)', 'withdraw("nowhere", 5)'))
    for parent in approved(), failed, replaced, unproved:
        response = api.send("requests", {"program": HELLO, "parent": parent.id})
        assert (response.status_code, response.json()["code"]) == (409, "not-revisable")


def test_a_rejected_parent_stays_rejected(proved, revise, reviewer):
    old = proved()
    review.decide(old.id, reviewer, "reject", digest=old.digest)
    assert (revise(old).baseline, Request.objects.get(pk=old.id).state) == (old, "rejected")


def test_a_revision_shows_every_earlier_rejection_and_question(proved, revise, reviewer, acting_as):
    request = proved()
    for choice, comment in ("reject", "Never Jie."), ("request_info", "Why Bo?"):
        review.decide(request.id, reviewer, choice, digest=request.digest, comment=comment)
        request = revise(request)
    page = acting_as(reviewer).get(request.get_absolute_url()).text
    assert all(each in page for each in ("An earlier version was", "Never Jie.", "Why Bo?"))


def test_no_link_leads_to_a_revision_that_the_reviewer_cannot_see(
    proved, revise, reviewer, acting_as
):
    new = revise(old := proved(), OVERSPENDS)
    assert new.get_absolute_url() not in acting_as(reviewer).get(old.get_absolute_url()).text


def test_another_agents_request_is_no_parent(proved, acting_as, rival):
    answers = [
        acting_as(rival).send("requests", {"program": HELLO, "parent": parent}).json()
        for parent in (proved().id, "clr_0")
    ]
    assert answers[0] == answers[1] and answers[0]["errors"][0]["field"] == "parent"
    assert Request.objects.get().state == "pending"


def test_repeating_a_revisions_key_is_not_a_second_revision(proved, api):
    body, key = {"program": HELLO, "parent": proved().id}, {"Idempotency-Key": "k"}
    assert len({api.send("requests", body, headers=key).json()["id"] for _ in range(2)}) == 1
    assert api.send("requests", {"program": HELLO}, headers=key).status_code == 422
