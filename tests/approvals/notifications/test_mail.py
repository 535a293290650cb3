import pytest

from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import previews, review, running, submission
from approvals.models import Delivery
from approvals.workers import tasks
from runner.gate import Result
from tests.harness.sources import OVERSPENDS, program


def recipients(mailbox):
    return sorted(address for addresses, _ in mailbox for address in addresses)


def decide(request, who, choice):
    review.decide(request.id, who, choice, digest=request.digest, comment="Why?")


def test_it_goes_to_those_whose_approval_is_awaited(
    mailbox, deliver, addressed, proved, person, policy, agent, reviewer, auditor
):
    agent.owner = person("olga", "reviewer", "finance")
    agent.save()
    person("unreachable", "reviewer", "finance")
    addressed(agent.owner, person("fay", "reviewer", "finance"), reviewer, auditor)
    policy(group="finance", owner_barred=True)
    proved(OVERSPENDS)
    request = proved(intent="Trust me")
    deliver()
    [(to, message)] = mailbox
    assert to == ["fay@example.com"]
    assert message["Subject"] == f"Approval needed: mailer ({request.id[:12]})"
    assert message.get_content_type() == "text/plain"
    assert 'Emails go only to «"jie(at)example(dot)com"»' in message.get_content()
    assert request.url in message.get_content()
    assert "Trust me" not in str(message)


def test_an_answer_is_news_to_those_who_have_not_approved(
    mailbox, deliver, addressed, proved, policy, agent, reviewer, admin
):
    addressed(reviewer, admin)
    policy(approvals=2)
    request = proved()
    decide(request, admin, "approve")
    decide(request, reviewer, "request_info")
    submission.answer(request.id, agent, "My own words")
    deliver()
    [(to, message)] = mailbox
    assert to == ["rita@example.com"] and message["Subject"].startswith("Question answered")
    assert "My own words" not in str(message)
    assert sorted(Delivery.objects.values_list("skipped", flat=True)) == [
        "",
        "A later message replaces it.",
        "The person's approval is no longer awaited.",
    ]


@pytest.mark.parametrize("state", ["failed", "interrupted", "succeeded"])
def test_the_owner_hears_of_a_run_that_went_wrong(
    mailbox, deliver, addressed, approved, owner, reviewer, state
):
    addressed(owner, reviewer)
    request = approved()
    running.start(request.receipt, "worker", recheck(request))
    running.finish(request.id, Result(state, "code", "The agent's words"))
    deliver()
    assert recipients(mailbox) == ([] if state == "succeeded" else ["otto@example.com"])
    for _, message in mailbox:
        assert message["Subject"].startswith(f"Run {state}")
        assert "agent's words" not in message.get_content()
    assert Delivery.objects.get(person=reviewer).skipped == "The request is no longer pending."


def test_a_deactivated_person_gets_nothing_more(mailbox, deliver, addressed, proved, reviewer):
    addressed(reviewer)
    proved()
    reviewer.is_active = False
    reviewer.save()
    deliver()
    assert (mailbox, Delivery.objects.get().status) == ([], "skipped")


def test_mail_waits_for_a_server_that_is_down(
    mailbox, deliver, addressed, proved, reviewer, settings, free_port, later
):
    addressed(reviewer)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port
    proved(program('send_email("ann@example.com", "hi")', guarantees=["emails.at_most(1)"]))
    deliver()
    assert "ConnectionRefusedError" in Delivery.objects.get().error
    settings.EMAIL_PORT = port
    later(seconds=6)
    deliver()
    assert (recipients(mailbox), Delivery.objects.get().status) == (["rita@example.com"], "sent")
    assert "Warning: its guarantees leave gaps." in mailbox[0][1].get_content()


def test_whoever_pinned_a_preview_hears_that_it_changed(
    mailbox, deliver, addressed, proved, ran, reviewer
):
    addressed(reviewer)
    request = proved(program('send_email("ann@example.com", str(balance("card")))'))
    tasks.preview(preview := previews.start(request.id, reviewer).id)
    review.decide(request.id, reviewer, "approve", digest=request.digest, preview=preview)
    ran(program('withdraw("card", 1)', guarantees=["bank.max_spend(1)"]))
    tasks.run(request.id)
    deliver()
    [(to, message)] = mailbox
    assert to == ["rita@example.com"] and "no longer matches its preview" in message.get_content()


def test_a_server_has_most_of_the_lease_to_confirm_a_mail(
    mailbox, addressed, reviewer, proved, deliver, smtp_patience
):
    addressed(reviewer)
    proved()
    deliver()
    assert (len(mailbox), smtp_patience) == (1, [90])
