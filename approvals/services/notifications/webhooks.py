"""Webhooks, signed and paced according to the Standard Webhooks specification.

What an endpoint has asked of us is kept in Django's cache, which is a table that all notifiers
share. If an entry is lost, the endpoint gets one more message, and asks again.
"""

import asyncio
import base64
import hmac
import json
import time
from datetime import timedelta

import httpx
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from approvals.base import endpoints
from approvals.base.leases import Failed
from approvals.models import Delivery

GONE = "The endpoint answered with HTTP 410, so nothing more is sent to it."
_OVERLOADED = (429, 502, 504)
_USUAL_REST, _LONGEST_REST = 5, 12 * 3600  # seconds


def send(delivery: Delivery, url: str) -> None:
    """Marks the delivery as skipped if the endpoint wants no more."""
    if cache.get(f"webhook-gone:{delivery.endpoint}"):
        delivery.skipped = GONE
        return
    answer = _answer(delivery, url)
    if answer.status_code == httpx.codes.GONE:
        cache.set(f"webhook-gone:{delivery.endpoint}", True, None)
        delivery.skipped = GONE
    elif not answer.is_success:
        if (seconds := _rest(answer)) > 0:
            until = timezone.now() + timedelta(seconds=seconds)
            cache.set(f"webhook-rest:{delivery.endpoint}", until, seconds)
        advice = " Redirects are not followed." if answer.is_redirect else ""
        raise Failed(f"The endpoint answered with HTTP {answer.status_code}.{advice}")


def is_resting(key: str) -> bool:
    """Whether the endpoint has asked to be left alone until later."""
    until = cache.get(f"webhook-rest:{key}")
    return bool(until and until > timezone.now())


def _rest(answer: httpx.Response) -> float:
    asked = answer.headers.get("Retry-After", "")
    if asked.isdecimal():
        return min(float(asked), _LONGEST_REST)
    if moment := parse_http_date_safe(asked):
        return min(moment - timezone.now().timestamp(), _LONGEST_REST)
    return _USUAL_REST if answer.status_code in _OVERLOADED else 0


def _answer(delivery: Delivery, url: str) -> httpx.Response:
    body = json.dumps(_payload(delivery))
    headers = _headers(delivery.event_id, body, settings.WEBHOOK_KEYS[url])
    try:
        return asyncio.run(_post(url, body, headers))
    except TimeoutError:
        raise Failed(f"No answer in {endpoints.DEADLINE_SECONDS} seconds.") from None
    except ImportError:  # httpx needs a further package for that
        raise Failed("The environment names a SOCKS proxy, which webhooks cannot use.") from None
    except Exception as error:  # its message may quote the URL
        raise Failed(f"Could not talk to the endpoint ({type(error).__name__}).") from None


def _payload(delivery: Delivery) -> dict[str, object]:
    request = delivery.request
    return {
        "type": f"request.{delivery.state}",
        "timestamp": delivery.created_at.isoformat(),
        "data": {
            "id": request.id,
            "url": request.url,
            "agent": request.agent.name,
            "digest": request.digest,
            "was": delivery.was,
            "state": delivery.state,
            "version": delivery.version,
        },
    }


def _headers(event_id: str, body: str, keys: list[bytes]) -> dict[str, str]:
    now = int(time.time())
    signatures = (hmac.digest(key, f"{event_id}.{now}.{body}".encode(), "sha256") for key in keys)
    return {
        "content-type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": str(now),
        "webhook-signature": " ".join(
            f"v1,{base64.b64encode(each).decode()}" for each in signatures
        ),
    }


async def _post(url: str, body: str, headers: dict[str, str]) -> httpx.Response:
    """Async, to get one overall deadline: httpx's timeouts restart with each byte received."""
    async with (
        httpx.AsyncClient(timeout=None, follow_redirects=False) as client,
        asyncio.timeout(endpoints.DEADLINE_SECONDS),
        client.stream("POST", url, content=body, headers=headers) as response,
    ):
        return response  # the body is never read
