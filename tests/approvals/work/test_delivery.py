"""The broker only wakes workers: what it drops or repeats, the database puts right."""

import pytest
from django.db import transaction

from approvals.governance.rules.rechecking import recheck
from approvals.lifecycle import running
from approvals.models import Request
from approvals.workers import tasks
from approvals.workers.sweeper import sweep
from clauz3site.celery import app
from prover import supervised


@pytest.fixture
def sent(monkeypatch):
    messages = []
    monkeypatch.setattr(
        app, "send_task", lambda task, args, queue, **_: messages.append((queue, *args))
    )
    return messages


def test_a_task_is_sent_only_after_its_commit(commits, submitted, sent):
    with transaction.atomic():
        request = submitted()
        assert sent == []
    assert sent == [("proofs", request.id)]


def test_proofs_and_runs_have_their_own_queues(commits, ran, sent):
    request = ran()
    assert sent == [("proofs", request.id), ("runs", request.id)]


def test_the_sweeper_sends_again_what_has_waited(submitted, proved, approved, sent, later):
    proving, _, ready = submitted(), proved(), approved()
    sweep()
    assert sent == []
    later(seconds=11)
    sweep()
    sweep()
    assert sent == [("proofs", proving.id), ("runs", ready.id)]


def test_a_request_that_cannot_be_swept_does_not_hold_up_the_rest(
    submitted, approved, sent, later, monkeypatch, caplog
):
    lost, waiting = approved(), submitted()
    running.start(lost.receipt, "gone", recheck(lost))
    monkeypatch.setattr(running, "signing_key", lambda: 1 / 0)
    later(minutes=3)
    sweep()
    assert sent == [("proofs", waiting.id)]
    assert f"Could not sweep {lost.id}" in caplog.text


def test_a_proof_that_kills_its_worker_is_not_tried_for_ever(submitted, monkeypatch, later):
    request, deaths = submitted(), []

    def die(*args):
        deaths.append(1)
        raise SystemExit

    monkeypatch.setattr(supervised, "prove_and_ask", die)
    for _ in range(3):
        with pytest.raises(SystemExit):
            tasks.prove(request.id)
        tasks.prove(request.id)  # a repeat, while the dead worker's claim lasts
        later(minutes=3)
    tasks.prove(request.id)
    request.refresh_from_db()
    assert (request.state, len(deaths)) == ("failed", 3)
    assert "gave up after 3 attempts" in request.reason


@pytest.mark.parametrize(("errors", "state"), [(2, "pending"), (3, "failed")])
def test_an_error_is_tried_three_times(submitted, monkeypatch, errors, state):
    request = submitted()
    with monkeypatch.context() as broken:
        broken.setattr(supervised, "prove_and_ask", lambda *args: 1 / 0)
        for _ in range(errors):
            tasks.prove(request.id)
    tasks.prove(request.id)
    assert Request.objects.get().state == state


def test_a_worker_with_other_layers_proves_nothing(submitted, monkeypatch):
    request = submitted()
    monkeypatch.setenv("CLAUZ3_SMTP_FROM", "someone-else@example.com")
    tasks.prove(request.id)
    request.refresh_from_db()
    assert (request.state, request.proof) == ("failed", None)


def test_a_message_about_no_request_is_dropped(django_assert_num_queries):
    with django_assert_num_queries(1):
        tasks.run("clr_0")
