"""Makes one request. Nothing is retried, and no redirect is followed."""

import json
import os
import re
import ssl
from typing import NamedTuple

from clauz3 import ToolError

from . import urls

MOST_BYTES = 2**20
TIMEOUT = 20  # seconds, for the whole exchange
_SHORTEST_SECRET = 8  # a shorter word of a credential, such as "Bearer", gives nothing away


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]  # with names in lower case
    content: bytes
    text: str
    withheld: str = ""  # why all but the status is left out


class NoWholeAnswer(ConnectionError):
    """The request may have arrived."""


def answer_to(method: str, url: str, headers: dict[str, str], body: str | None = None) -> Answer:
    """Raises ToolError if a read fails, or if a change is known to have done nothing."""
    reads = method in ("GET", "HEAD")
    try:
        origin, content = urls.check(url), None if body is None else body.encode()
    except (ValueError, LookupError) as error:
        raise ToolError(str(error)) from None
    try:
        answer = request(method, origin, url, headers, content)
    except NoWholeAnswer as error:
        if reads:
            raise ToolError(str(error)) from None
        raise
    status = answer.status
    if 200 <= status < 300 and not answer.withheld:
        return answer
    problem = f"the server answered HTTP {status}"
    if 200 <= status < 300:
        problem += f", but {answer.withheld}"
    elif 300 <= status < 400:
        problem += ", and redirects are not followed"
    # After any other status a change may have acted: a 303 or a 504 often follows a success.
    if reads or 400 <= status < 500 or status in (307, 308):
        raise ToolError(problem, status)
    raise RuntimeError(f"{problem}. It may have acted")


def request(
    method: str, origin: str, url: str, headers: dict[str, str], body: bytes | None
) -> Answer:
    """With the origin's credentials. The caller has checked that the URL is of that origin."""
    import asyncio  # these two are slow to load, and only a run needs them

    import httpx

    credentials = _credentials(origin)
    try:
        # Async, because only then does one deadline cover a server that answers byte by byte.
        answer = asyncio.run(
            asyncio.wait_for(_exchange(method, url, [headers, credentials], body), TIMEOUT)
        )
    except (httpx.ConnectError, httpx.InvalidURL) as error:
        raise ToolError(f"cannot reach {origin}: {error}") from None
    except (httpx.HTTPError, TimeoutError) as error:
        cause = type(error).__name__  # its message could quote a header
        raise NoWholeAnswer(f"no whole answer ({cause}), so {origin} may have acted") from None
    said = " ".join([*answer.headers.values(), answer.content.decode("latin-1"), answer.text])
    words = (word for value in credentials.values() for word in value.split())
    if any(len(word) >= _SHORTEST_SECRET and word in said for word in words):
        return _withheld(answer.status, "its answer repeats a credential, so it is not shown")
    return answer


async def _exchange(
    method: str, url: str, headers: list[dict[str, str]], body: bytes | None
) -> Answer:
    import httpx

    merged = httpx.Headers({"User-Agent": "clauz3"})
    for each in (*headers, {"Accept-Encoding": "identity"}):
        merged.update(each)
    async with (
        httpx.AsyncClient(verify=_tls(url), trust_env=False, timeout=None) as client,
        client.stream(method, url, headers=merged, content=body) as response,
    ):
        if response.headers.get("Content-Encoding", "identity") != "identity":
            return _withheld(response.status_code, "it compressed its answer, though asked not to")
        content = bytearray()
        async for chunk in response.aiter_raw():
            content += chunk
            if len(content) > MOST_BYTES:
                return _withheld(
                    response.status_code, f"its answer is larger than {MOST_BYTES:,} bytes"
                )
    try:
        text = content.decode(response.encoding or "utf-8", "replace")
    except (LookupError, UnicodeError):  # a codec that is not for text, such as hex
        text = content.decode(errors="replace")
    return Answer(response.status_code, dict(response.headers), bytes(content), text)


def _withheld(status: int, why: str) -> Answer:
    return Answer(status, {}, b"", "", why)


def _tls(url: str) -> ssl.SSLContext:
    # Loading the system's certificates is slow, and plain HTTP uses none.
    secure = url.startswith("https:")
    return ssl.create_default_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _credentials(origin: str) -> dict[str, str]:
    try:
        by_host = json.loads(os.environ.get("CLAUZ3_HTTP_HEADERS") or "{}")
        headers = {urls.origin_of(host): each for host, each in by_host.items()}.get(origin, {})
        if all(re.fullmatch(r"[ -~]+", name + value) for name, value in headers.items()):
            return dict(headers)
    except (ValueError, TypeError, AttributeError):
        pass  # the error could quote the secret
    raise ValueError('CLAUZ3_HTTP_HEADERS must be JSON like {"host": {"Authorization": "..."}}')
