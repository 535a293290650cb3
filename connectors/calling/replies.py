"""What a server said to one call, whatever the protocol, and what that means for the program."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from clauz3 import ToolError
from connectors.errors import NotSent, OutcomeUnknown

START_SECONDS = 30
CALL_SECONDS = 60  # for one call with its retries
MOST_BYTES = 8 * 2**20
_TRIES = 5
_SHOWN_CHARS = 500
# A redirect often follows a success, and these errors are a proxy's word that it lost the server.
_SAYS_NOTHING = (301, 302, 303, 502, 504)


@dataclass(frozen=True)
class Failure:
    """An error answer."""

    text: str
    status: int | None = None  # HTTP's, or JSON-RPC's code
    retry_after: str = ""


def settle(send: Callable[[float], Any], read_only: bool, hide: Callable[[Any], Any]) -> Any:
    """The answer. `send` is given the seconds that it has, and returns an answer or a Failure."""
    deadline = time.monotonic() + CALL_SECONDS
    for tries_left in reversed(range(_TRIES)):
        try:
            reply = send(deadline - time.monotonic())
        except (NotSent, OutcomeUnknown) as error:
            if read_only or isinstance(error, NotSent):
                raise ToolError(hide(str(error))) from None
            raise OutcomeUnknown(f"{hide(str(error))}, so it may have acted") from None
        if not isinstance(reply, Failure):
            return hide(reply)
        wait = _seconds(reply.retry_after)
        if not (read_only and reply.status == 429 and tries_left):
            break
        if time.monotonic() + wait >= deadline:
            break
        time.sleep(wait)
    message = described(reply, hide)
    if not read_only and reply.status in _SAYS_NOTHING:
        raise OutcomeUnknown(f"it may have acted: {message}")
    raise ToolError(message, reply.status)


def described(failure: Failure, hide: Callable[[Any], Any]) -> str:
    text = hide(failure.text).strip()[:_SHOWN_CHARS]  # hidden first: a cut could halve a secret
    if failure.status is None or not 300 <= failure.status < 600:
        return text or "the server reported an error"
    redirect = " (redirects are not followed)" * (failure.status < 400)
    return f"HTTP {failure.status}{redirect}: {text}".removesuffix(": ")


def _seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    moment = parsedate_tz(retry_after)
    return max(0, mktime_tz(moment) - time.time()) if moment else 1


def json_or_text(text: str) -> Any:
    try:
        # `int` fails on NaN and Infinity, which are not JSON.
        return json.loads(text.removeprefix("\ufeff"), parse_constant=int)
    except (ValueError, RecursionError):
        return text
