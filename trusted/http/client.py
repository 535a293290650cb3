"""Makes one request. Nothing is retried, and no redirect is followed."""

import json
import os
import re
import ssl
from typing import NamedTuple

from clauz3 import ToolError, _decoding

from . import urls

MOST_BYTES = 2**20
TIMEOUT = 20  # seconds, for the whole exchange
_SHORTEST_SECRET = 8  # a shorter word of a credential, such as "Bearer", gives nothing away
# Any other header in the settings may hold a secret.
_NOT_SECRET = re.compile(
    r"accept(-.*)?|content-.*|user-agent|cache-control|prefer|origin|referer|from|.*-version", re.I
)
_SHOWN_CHARS = 500  # of the body of an error
CODINGS = {"", "identity", "gzip", "deflate"}  # httpx2 passes on one that it cannot undo


class Answer(NamedTuple):
    status: int
    headers: dict[str, str]  # with names in lower case
    content: bytes
    text: str
    withheld: str = ""  # why all but the status is left out
    not_text: str = ""  # why `text` is empty, though `content` is not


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
    unusable = answer.withheld or answer.not_text
    if 200 <= status < 300 and not unusable:
        return answer
    problem = f"the server answered HTTP {status}"
    if 200 <= status < 300:
        problem += f", but {unusable}"
    elif 300 <= status < 400:
        problem += ", and redirects are not followed"
    elif said := " ".join(answer.text.split())[:_SHOWN_CHARS]:
        problem += f": {said}"
    # After any other status a change may have acted: a 303 or a 504 often follows a success.
    if reads or 400 <= status < 500 or status in (307, 308):
        raise ToolError(problem, status)
    raise RuntimeError(f"{problem}. It may have acted")


def request(
    method: str, origin: str, url: str, headers: dict[str, str], body: bytes | None
) -> Answer:
    """With the origin's credentials. The caller has checked that the URL is of that origin."""
    import asyncio  # these two are slow to load, and only a run needs them

    import httpx2

    credentials = credentials_for(origin)
    try:
        # Async, because only then does one deadline cover a server that answers byte by byte.
        answer = asyncio.run(
            asyncio.wait_for(_exchange(method, url, [headers, credentials], body), TIMEOUT)
        )
    except (httpx2.ConnectError, httpx2.InvalidURL) as error:
        raise ToolError(f"cannot reach {origin}: {error}") from None
    except (httpx2.HTTPError, TimeoutError) as error:
        cause = type(error).__name__  # its message could quote a header
        raise NoWholeAnswer(f"no whole answer ({cause}), so {origin} may have acted") from None
    as_bytes = answer.content.replace(b"\0", b"").decode("latin-1")  # UTF-16 has NULs between
    said = " ".join([*answer.headers.values(), as_bytes, answer.text])
    if any(secret in said for secret in _secrets(credentials)):
        return _withheld(answer.status, "its answer repeats a credential, so it is not shown")
    return answer


async def _exchange(
    method: str, url: str, headers: list[dict[str, str]], body: bytes | None
) -> Answer:
    import httpx2

    merged = httpx2.Headers({"User-Agent": "clauz3"})
    for each in (*headers, {"Accept-Encoding": "identity"}):
        merged.update(each)
    async with (
        httpx2.AsyncClient(verify=_tls(url), trust_env=False, timeout=None) as client,
        client.stream(method, url, headers=merged, content=body) as response,
    ):
        coding = response.headers.get("Content-Encoding", "").lower()
        if coding not in CODINGS:
            return _withheld(response.status_code, "its answer is compressed in an unknown way")
        content = bytearray()
        async for chunk in response.aiter_bytes():  # which expands at most 1 MiB at a time
            content += chunk
            if len(content) > MOST_BYTES:
                return _withheld(
                    response.status_code, f"its answer is larger than {MOST_BYTES:,} bytes"
                )
    if coding and content:  # these two described what was sent, and not `content`
        for name in "Content-Encoding", "Content-Length":
            response.headers.pop(name, None)
    answer = Answer(response.status_code, dict(response.headers), bytes(content), "")
    charset = response.charset_encoding and response.encoding
    try:
        return answer._replace(text=_decoding.of_answer(answer.content, charset))
    except _decoding.NotText as error:
        return answer._replace(not_text=f"its answer {error}")


def _secrets(headers: dict[str, str]) -> list[str]:
    found = []
    for name, value in headers.items():
        words = [] if _NOT_SECRET.fullmatch(name) else value.split()
        has_scheme = name.lower() == "authorization" and len(words) > 1 and words[0].isalpha()
        found += words[1:] if has_scheme else words
    return [word for word in found if len(word) >= _SHORTEST_SECRET]


def _withheld(status: int, why: str) -> Answer:
    return Answer(status, {}, b"", "", why)


def _tls(url: str) -> ssl.SSLContext:
    # Loading the system's certificates is slow, and plain HTTP uses none.
    secure = url.startswith("https:")
    return ssl.create_default_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def credentials_for(origin: str) -> dict[str, str]:
    try:
        by_host = json.loads(os.environ.get("CLAUZ3_HTTP_HEADERS") or "{}")
        headers = {urls.origin_of(host): each for host, each in by_host.items()}.get(origin, {})
        if all(re.fullmatch(r"[ -~]+", name + value) for name, value in headers.items()):
            return dict(headers)
    except (ValueError, TypeError, AttributeError):
        pass  # the error could quote the secret
    raise ValueError('CLAUZ3_HTTP_HEADERS must be JSON like {"host": {"Authorization": "..."}}')
