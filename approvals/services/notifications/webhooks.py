"""Webhooks, signed according to the Standard Webhooks specification."""

import asyncio
import base64
import hmac
import json
import time

import httpx
from django.conf import settings

from approvals.base import endpoints
from approvals.base.leases import Failed
from approvals.models import Delivery


def send(delivery: Delivery, url: str) -> None:
    body = json.dumps(_payload(delivery))
    try:
        status = asyncio.run(_post(url, body, _headers(delivery.event_id, body)))
    except TimeoutError:
        raise Failed(f"No answer in {endpoints.DEADLINE_SECONDS} seconds.") from None
    except Exception as error:  # its message may quote the URL
        raise Failed(f"Could not talk to the endpoint ({type(error).__name__}).") from None
    if not httpx.codes.is_success(status):
        advice = " Redirects are not followed." if httpx.codes.is_redirect(status) else ""
        raise Failed(f"The endpoint answered with HTTP {status}.{advice}")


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


def _headers(event_id: str, body: str) -> dict[str, str]:
    now = int(time.time())
    signature = hmac.digest(settings.WEBHOOK_KEY, f"{event_id}.{now}.{body}".encode(), "sha256")
    return {
        "content-type": "application/json",
        "webhook-id": event_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


async def _post(url: str, body: str, headers: dict[str, str]) -> int:
    """Async, to get one overall deadline: httpx's timeouts restart with each byte received."""
    async with (
        httpx.AsyncClient(timeout=None, follow_redirects=False) as client,
        asyncio.timeout(endpoints.DEADLINE_SECONDS),
        client.stream("POST", url, content=body, headers=headers) as response,
    ):
        return response.status_code  # the body is never read
