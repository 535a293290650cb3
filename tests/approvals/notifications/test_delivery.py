import logging
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections, transaction

from approvals.base import dispatch, endpoints
from approvals.lifecycle import outbox, submission
from approvals.models import Delivery
from approvals.services.notifications import sending
from approvals.workers import sweeper
from tests.harness.processes import wait_until
from tests.harness.sources import OVERSPENDS


def test_each_move_from_pending_onward_is_a_signed_webhook(hook, deliver, proved, ran):
    server = hook()
    proved(OVERSPENDS)
    request = ran()
    deliver()
    states = ["pending", "approved", "running", "succeeded"]
    assert server.events() == [f"request.{each}" for each in states]
    assert len({headers["webhook-id"] for headers, _ in server.received}) == 4
    assert server.verified()[0]["data"] == {
        "id": request.id,
        "url": request.url,
        "agent": "mailer",
        "digest": request.digest,
        "was": "proving",
        "state": "pending",
        "version": 2,
    }


def test_retries_back_off_repeat_the_same_event_and_end(hook, deliver, proved, later):
    server = hook(500)
    proved()
    deliver()
    for count, wait in enumerate(sending.WAITS, 1):
        deliver()
        assert (len(server.received), Delivery.objects.get().status) == (count, "retrying")
        later(seconds=wait)
        deliver()
    assert Delivery.objects.get().status == "given up"
    assert server.events() == ["request.pending"] * 10
    assert len({(headers["webhook-id"], body) for headers, body in server.received}) == 1


@pytest.mark.parametrize(
    ("kind", "answer", "error"),
    [
        ("hook", 307, "Redirects are not followed"),
        ("hook", "hang", "No answer"),
        ("hook", "drip", "No answer"),
        ("room", 307, "Apprise could not"),
        ("room", "drip", "No answer"),
        ("room", "flood", "Apprise could not"),
    ],
)
def test_a_bad_answer_fails_the_attempt_and_tells_no_secret(
    request, kind, answer, error, deliver, proved, monkeypatch, caplog, capfd, acting_as, admin
):
    caplog.set_level(logging.DEBUG)
    seconds = 1 if kind == "hook" else 8
    monkeypatch.setattr(endpoints, "DEADLINE_SECONDS", seconds if error == "No answer" else 60)
    server = request.getfixturevalue(kind)(answer, 200)
    proved()
    deliver()
    assert len(server.received) == 1
    page = acting_as(admin).get("/admin/approvals/delivery/").text
    assert error in page and "URL 1 of CLAUZ3_" in page and error in caplog.text
    assert (
        "s3cret" not in f"{page} {caplog.text} {capfd.readouterr()} {Delivery.objects.values()[0]}"
    )


def test_a_webhooks_answer_is_not_read(hook, deliver, proved):
    hook("flood")
    proved()
    deliver()
    assert Delivery.objects.get().status == "sent"


def test_a_hanging_endpoint_holds_one_thread(commits, hook, proved):
    stuck = hook("hang")
    proved(), proved()
    [endpoint] = endpoints.configured()
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(sending.send_next, endpoint.key)
        pool.submit(connections.close_all)
        wait_until(lambda: stuck.received)
        assert sending.send_next(endpoint.key) is False
        assert len(stuck.received) == 1
        stuck.released.set()
        assert first.result() is True


def test_a_move_that_is_rolled_back_tells_nobody(hook, proved, agent):
    hook()
    request = proved()
    with transaction.atomic():
        submission.cancel(request.id, agent)
        assert Delivery.objects.count() == 2
        transaction.set_rollback(True)
    assert Delivery.objects.get().state == "pending"


def test_with_nothing_configured_it_costs_no_query(proved, django_assert_num_queries):
    request = proved()
    with django_assert_num_queries(0):
        assert outbox.deliveries(request, "proving") == []


def test_the_sweeper_wakes_each_endpoint_once_and_prunes(hook, proved, monkeypatch, later):
    hook(), hook()
    proved(), proved()
    woken = []
    monkeypatch.setattr(dispatch, "send", lambda task, key: woken.append(key) or True)
    sweeper.sweep()
    assert sorted(woken) == sorted(each.key for each in endpoints.configured())
    later(days=15)
    outbox.sweep()
    assert not Delivery.objects.exists()


def test_what_was_for_a_removed_endpoint_goes_to_no_other(hook, proved, settings):
    old = hook()
    proved()
    settings.SECRET_WEBHOOK_URLS = []
    new = hook()
    sending.send_next(Delivery.objects.get().endpoint)
    assert (old.received, new.received, Delivery.objects.get().status) == ([], [], "skipped")
