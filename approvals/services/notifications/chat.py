"""Chat messages, through Apprise.

Apprise reads an answer to its end however long that takes, and may log a URL. So it runs in a
child process, with a deadline, a cap on its memory, and its output thrown away.
"""

import json
import subprocess
import sys

from django.core.exceptions import ImproperlyConfigured

from approvals.base import endpoints
from approvals.base.leases import Failed
from approvals.models import Channel, Delivery
from approvals.services.notifications import chat_child, wording


def send(delivery: Delivery, url: str) -> None:
    order = {"url": url, **wording.note(delivery)._asdict()}
    try:
        code = _run(order, endpoints.DEADLINE_SECONDS)
    except subprocess.TimeoutExpired:
        raise Failed(f"No answer in {endpoints.DEADLINE_SECONDS} seconds.") from None
    if code:
        raise Failed("Apprise could not send it. To see why, try the URL with `apprise -vv`.")


def check_urls() -> None:
    for each in endpoints.configured():
        if each.channel == Channel.CHAT and _run({"url": each.url}, None):
            raise ImproperlyConfigured(
                f"{each.label} is not one that Apprise can use, such as slack://A/B/C."
            )


def _run(order: dict[str, str], seconds: float | None) -> int:
    return subprocess.run(
        [sys.executable, "-P", chat_child.__file__],
        input=json.dumps(order).encode(),  # not as arguments, which `ps` shows
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=seconds,
    ).returncode
