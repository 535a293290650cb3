"""An RFC 9421 signature on an HTTP request, which says that it was made under a receipt.

The same key signs documents, and neither can pass for the other. What is signed here always
begins with `"@method": `, and what is signed in a JWS is Base64, which has no quote or space.
"""

import logging
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from http_message_signatures import (
    HTTPMessageSignaturesException,
    HTTPMessageSigner,
    HTTPSignatureComponentResolver,
    MappingKeyResolver,
)
from http_message_signatures.algorithms import ED25519

from clauz3._declarations.signatures import HEADERS, CannotSign
from records.keys import SigningKey
from records.receipts import Receipt

logger = logging.getLogger(__name__)

LIFETIME = timedelta(seconds=60)
# Not @target-uri, whose scheme a service behind a proxy that ends TLS does not see.
_ALWAYS_COVERED = ("@method", "@authority", "@path", "@query", "content-digest")


@dataclass(frozen=True)
class _Message:
    method: str
    url: str  # only the scheme and the host
    target: str  # the path and the query
    headers: dict[str, str]


class _AsSent(HTTPSignatureComponentResolver):
    """Takes the target as it is. The library's parser refuses some that we send, like `?a[]=1`."""

    message: _Message

    def get_path(self) -> str:
        return self.message.target.partition("?")[0]

    def get_query(self) -> str:
        return "?" + self.message.target.partition("?")[2]


def headers_for(
    current_key: Callable[[], SigningKey], receipt: Receipt, request: Any, covered: Iterable[str]
) -> dict[str, str]:
    """The headers that sign an httpx request, with those of its own that `covered` names."""
    if taken := [name for name in HEADERS if name in request.headers]:
        raise CannotSign(f"it already has the header {taken[0]}")
    try:
        key = current_key()  # each time, so that a long run follows a rotation
    except Exception:
        logger.exception("The signing key cannot be read")  # its message is not for the agent
        raise CannotSign("the signing key cannot be read") from None

    # A preview has a header of its own, so a service that asks for a receipt's refuses previews.
    permit = f"clauz3-{receipt.KIND}"
    message = _Message(
        request.method,
        f"{request.url.scheme}://{request.headers['host']}",
        request.url.raw_path.decode(),
        {**request.headers, permit: receipt.jti},
    )
    signer = HTTPMessageSigner(
        signature_algorithm=ED25519,
        key_resolver=MappingKeyResolver(public_keys={}, private_keys={key.kid: key.private}),
        component_resolver_class=_AsSent,
    )
    now = datetime.now(UTC)
    try:
        signer.sign(
            message,
            key_id=key.kid,
            label="clauz3",
            created=now,
            expires=now + LIFETIME,
            # Not the call's number, which a retry and a rehearsal both repeat.
            nonce=secrets.token_urlsafe(16),
            covered_component_ids=[*_ALWAYS_COVERED, permit, *sorted({*map(str.lower, covered)})],
            body=request.content,
        )
    except HTTPMessageSignaturesException as error:
        raise CannotSign(str(error)) from None
    return {name: value for name, value in message.headers.items() if name.lower() in HEADERS}
