"""HTTP for both kinds of server: no redirect is followed, and no answer may be endless."""

import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from typing import Any

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal

from clauz3 import _decoding, idempotency_key
from clauz3._declarations.signatures import CannotSign, Signer, current_signer
from connectors.calling import replies
from connectors.calling.http_requests import Request
from connectors.calling.replies import Failure
from connectors.errors import NotSent, OutcomeUnknown
from connectors.source import Source, origin_of
from trusted.http.client import CODINGS


class _Capped(httpx2.AsyncByteStream):
    """A body, decompressed. The limit is on what it expands to."""

    def __init__(self, stream: Any, coding: str, most: int) -> None:
        self.body = httpx2.Response(200, headers={"Content-Encoding": coding}, stream=stream)
        self.most = most

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self.body.aiter_bytes():
            if (size := size + len(chunk)) > self.most:
                raise TooLarge(f"the answer is larger than {self.most // 2**20} MB")
            yield chunk

    async def aclose(self) -> None:
        await self.body.aclose()


class TooLarge(httpx2.ReadError):
    """Unlike httpx's own errors, which may quote a header, its message is safe to show."""


def client(url: str, headers: dict[str, str], most_bytes: int) -> httpx2.AsyncClient:
    async def cap(response: httpx2.Response) -> None:
        if (coding := response.headers.pop("Content-Encoding", "").lower()) not in CODINGS:
            raise TooLarge("the answer is compressed in an unknown way, which hides its size")
        response.stream = _Capped(response.stream, coding, most_bytes)

    made = httpx2.AsyncClient(
        headers={"User-Agent": "clauz3", "Accept": "application/json, */*;q=0.5"},
        # Loading the system's certificates is slow, and plain HTTP uses none.
        verify=url.lower().startswith("https:") or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        trust_env=False,
        timeout=None,  # callers set one deadline for the whole exchange
        event_hooks={"response": [cap]},
    )
    made.headers.update(headers)
    made.headers["Accept-Encoding"] = "identity"
    return made


def lost(error: BaseException, url: str) -> NotSent | OutcomeUnknown:
    if isinstance(error, httpx2.ConnectError | httpx2.InvalidURL):
        return NotSent(f"cannot reach {origin_of(url)}: {error}")
    if isinstance(error, TimeoutError):
        return OutcomeUnknown(f"{origin_of(url)} did not answer in time")
    if isinstance(error, TooLarge):
        return OutcomeUnknown(str(error))
    return OutcomeUnknown(f"{origin_of(url)} gave no whole answer ({type(error).__name__})")


def failure_in(response: httpx2.Response) -> Failure:
    try:
        text = _text_of(response)
    except OutcomeUnknown as error:  # the status still tells the outcome
        text = str(error)
    return Failure(text, response.status_code, response.headers.get("Retry-After", ""))


def _text_of(response: httpx2.Response) -> str:
    try:
        charset = response.charset_encoding and response.encoding
        return _decoding.of_answer(response.content, charset)
    except _decoding.NotText as error:
        raise OutcomeUnknown(f"the answer {error}") from None


async def exchange(
    using: httpx2.AsyncClient,
    base: str,
    request: Request,
    seconds: float,
    signer: Signer | None = None,
) -> httpx2.Response:
    headers = httpx2.Headers(request.headers)
    headers.update(using.headers)  # the operator's win
    try:
        # Not `using.request`, which would add the cookies that earlier answers set.
        url = base + request.path
        sent = httpx2.Request(request.method, url, headers=headers, content=request.content)
        if signer:
            sent.headers.update(signer(sent, request.headers))
        with anyio.fail_after(seconds):
            return await using.send(sent)
    except (httpx2.HTTPError, httpx2.InvalidURL, TimeoutError) as error:
        raise lost(error, base) from None


@contextmanager
def opened(source: Source) -> Iterator[Callable[[Request, float], Any]]:
    """A function that sends a request to the API, within so many seconds."""
    base = source.base_url.rstrip("/")
    made = client(base, source.filled_headers(), replies.MOST_BYTES)

    def send(request: Request, seconds: float) -> Any:
        if request.method not in ("GET", "HEAD"):
            request.headers["Idempotency-Key"] = idempotency_key()
        try:
            signer = current_signer() if source.sign else None
            response = portal.call(exchange, made, base, request, seconds, signer)
        except CannotSign as error:
            raise NotSent(str(error)) from None
        if not response.is_success:
            return failure_in(response)
        text = _text_of(response)
        is_json = "json" in response.headers.get("Content-Type", "json").lower()
        return replies.json_or_text(text) if is_json else text

    # Async, because only then does one deadline cover a server that answers byte by byte.
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(made):
        yield send
