"""Makes one request. Nothing is retried, and no redirect is followed."""

import json
import os
import re
import ssl

from . import urls

MOST_BYTES = 2**20
TIMEOUT = 20  # seconds, for the whole exchange
_SHORTEST_SECRET = 8  # a shorter word of a credential, such as "Bearer", gives nothing away


def request(method: str, url: str, headers: dict[str, str], body: str | None = None) -> str:
    import asyncio  # these two are slow to load, and only a run needs them

    import httpx

    origin = urls.check(url)
    credentials = _credentials(origin)
    try:
        # Async, because only then does one deadline cover a server that answers byte by byte.
        text = asyncio.run(
            asyncio.wait_for(_exchange(method, url, headers | credentials, body), TIMEOUT)
        )
    except (httpx.ConnectError, httpx.InvalidURL) as error:
        raise ConnectionError(f"cannot reach {origin}: {error}") from None
    except (httpx.HTTPError, TimeoutError) as error:
        cause = type(error).__name__  # its message could quote a header
        raise ConnectionError(f"no whole answer ({cause}), so {origin} may have acted") from None
    words = (word for value in credentials.values() for word in value.split())
    if any(len(word) >= _SHORTEST_SECRET and word in text for word in words):
        raise ValueError("the answer repeats a credential, so the program may not see it")
    return text


async def _exchange(method: str, url: str, headers: dict[str, str], body: str | None) -> str:
    import httpx

    headers = {"User-Agent": "clauz3", **headers, "Accept-Encoding": "identity"}
    async with (
        httpx.AsyncClient(verify=_tls(url), trust_env=False, timeout=None) as client,
        client.stream(method, url, headers=headers, content=body) as response,
    ):
        if not response.is_success:
            redirect = ", and redirects are not followed" * response.is_redirect
            raise LookupError(f"the server answered HTTP {response.status_code}{redirect}")
        if response.headers.get("Content-Encoding", "identity") != "identity":
            raise ValueError("the server compressed its answer, though asked not to")
        content = bytearray()
        async for chunk in response.aiter_raw():
            content += chunk
            if len(content) > MOST_BYTES:
                raise ValueError(f"the answer is larger than {MOST_BYTES:,} bytes")
        return content.decode(response.encoding or "utf-8", "replace")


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
