"""What Standard Webhooks asks of a sender, checked with its own library."""

import base64
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date
from standardwebhooks import Webhook, WebhookVerificationError

from approvals.models import Delivery
from clauz3site import outbound

A, B, C = ("whsec_" + base64.b64encode(each * 32).decode() for each in (b"a", b"b", b"c"))


def accepted(server):
    """The keys with which a receiver would accept the one message that it got."""
    [(headers, body)] = server.received
    found = []
    for key in A, B, C:
        try:
            Webhook(key).verify(body, headers)
        except WebhookVerificationError:
            continue
        found.append(key)
    assert len(headers["webhook-signature"].split(" ")) == len(found)
    return found


def statuses():
    return [each.status for each in Delivery.objects.order_by("pk")]


@pytest.mark.parametrize(
    ("secrets", "first", "second"),
    [
        (A, [A], [A]),
        (f"{A} {B}", [A], [B]),
        (f"{A},{C} {B}", [A, C], [B]),
        (f"{A}, {C}", [A, C], [A, C]),
    ],
    ids=["shared", "one each", "rotating one", "rotating the shared"],
)
def test_each_endpoint_is_signed_for_with_its_own_keys(
    hook, deliver, proved, settings, secrets, first, second
):
    servers = hook(), hook()
    settings.WEBHOOK_KEYS = outbound.webhook_keys(secrets, settings.SECRET_WEBHOOK_URLS)
    proved()
    deliver()
    assert [accepted(each) for each in servers] == [first, second]


def test_410_stops_that_endpoint_until_its_url_changes(hook, deliver, proved, later, settings):
    gone, other = hook(500, 410, 200), hook()
    proved(), proved(), proved()
    deliver()
    later(days=1)
    deliver()
    assert (len(gone.received), len(other.received)) == (2, 3)
    assert statuses() == ["skipped", "sent"] * 3
    assert "410" in Delivery.objects.earliest("pk").skipped

    settings.SECRET_WEBHOOK_URLS = [f"{gone.url}#2"]
    settings.WEBHOOK_KEYS = outbound.webhook_keys(A, settings.SECRET_WEBHOOK_URLS)
    proved()
    deliver()
    assert (gone.targets, statuses()[-1]) == ([("POST", "/s3cret")] * 3, "sent")


@pytest.mark.parametrize(
    ("asked", "hours"), [("7200", 2), ("a date", 2), ("9" * 5000, 12)], ids=lambda x: str(x)[:9]
)
def test_retry_after_holds_back_all_that_is_for_that_endpoint(
    hook, deliver, proved, later, asked, hours
):
    if asked == "a date":
        asked = http_date((timezone.now() + timedelta(hours=hours)).timestamp())
    busy, other = hook((503, {"Retry-After": asked}, ""), 200), hook()
    proved(), proved()
    deliver()
    later(hours=hours - 0.5)
    deliver()
    assert (len(busy.received), len(other.received)) == (1, 2)
    later(hours=1)
    deliver()
    assert statuses() == ["sent"] * 4


@pytest.mark.parametrize(
    ("status", "asked", "tried"),
    [(429, "", 1), (502, "soon", 1), (504, "-1", 1), (500, "soon", 2), (429, http_date(1), 2)],
)
def test_an_overloaded_endpoint_gets_a_rest(hook, deliver, proved, later, status, asked, tried):
    server = hook((status, {"Retry-After": asked}, ""), 200)
    proved(), proved()
    deliver()
    assert len(server.received) == tried
    later(seconds=5)
    deliver()
    assert statuses() == ["sent"] * 2


def test_a_socks_proxy_is_named(hook, deliver, proved, monkeypatch):
    monkeypatch.setenv("all_proxy", f"socks5://{hook().host}")
    proved()
    deliver()
    assert "SOCKS proxy" in Delivery.objects.get().error
