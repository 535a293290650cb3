"""Read where the service's own mail, chat messages and webhooks go.

These values hold secrets, so no error here quotes one.
"""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.headerregistry import Address
from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
_MIN_KEY_BYTES = 24  # as Standard Webhooks asks


@contextmanager
def reading(variable: str, example: str) -> Iterator[None]:
    """Around a library that parses a URL. Its own error could quote a piece of the password."""
    try:
        yield
    except (ValueError, TypeError, KeyError):
        raise ImproperlyConfigured(
            f"{variable} must be like {example}, with special characters percent-encoded."
        ) from None


def mail_server(url: str) -> dict[str, Any]:
    """Django's EMAIL_* settings. Without a URL, mail goes nowhere."""
    if not url:
        url = "dummymail://"
    elif not _is_url(url, *_MAIL_PORTS) or urlsplit(url).query:
        raise ImproperlyConfigured(
            "CLAUZ3_MAIL_URL must be like smtp+tls://user:password@host:587, with special "
            "characters percent-encoded. The other schemes are smtp+ssl and smtp."
        )
    found: dict[str, Any] = environ.Env.email_url_config(url)
    if not f"{found['EMAIL_HOST_USER']}{found['EMAIL_HOST_PASSWORD']}".isascii():
        raise ImproperlyConfigured(
            "The user and password in CLAUZ3_MAIL_URL must be ASCII: smtplib can send no other."
        )
    found["EMAIL_PORT"] = found["EMAIL_PORT"] or _MAIL_PORTS.get(urlsplit(url).scheme)
    return found


def sender(text: str) -> str:
    with suppress(Exception):  # the parser has several ways to refuse
        if text.isprintable() and Address(addr_spec=parseaddr(text)[1]).domain:
            return text
    raise ImproperlyConfigured(
        "With CLAUZ3_MAIL_URL, set CLAUZ3_MAIL_FROM to an address, "
        "such as: Approvals <approvals@example.com>"
    )


def urls(text: str) -> list[str]:
    """Split at white space, and at a comma before a scheme. Other commas belong to a URL."""
    found = re.split(r",?\s+|,(?=[a-z0-9]+://)", text.strip())
    return list(dict.fromkeys(filter(None, found)))


def webhook_urls(text: str) -> list[str]:
    for number, url in enumerate(urls(text), 1):
        if not _is_url(url, "http", "https"):
            raise ImproperlyConfigured(
                f"URL {number} of CLAUZ3_WEBHOOK_URLS must be like https://example.com/hook."
            )
    return urls(text)


def webhook_keys(secrets: str, urls: list[str]) -> dict[str, list[bytes]]:
    """The keys for each URL. Spaces separate the URLs' entries, and commas the keys in one."""
    entries = re.sub(r"\s*,\s*", ",", secrets).split() or [""]
    if len(entries) == 1:
        entries *= len(urls)
    if urls and len(entries) != len(urls):
        raise ImproperlyConfigured(
            f"CLAUZ3_WEBHOOK_SECRET has {len(entries)} entries and CLAUZ3_WEBHOOK_URLS has "
            f"{len(urls)}. Give one for each URL, in the same order, or one for all."
        )
    paired = zip(urls, entries, strict=False)
    return {url: [_webhook_key(each) for each in entry.split(",")] for url, entry in paired}


def _webhook_key(secret: str) -> bytes:
    with suppress(ValueError):
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
        if len(key) >= _MIN_KEY_BYTES:
            return key
    raise ImproperlyConfigured(
        f"With CLAUZ3_WEBHOOK_URLS, set CLAUZ3_WEBHOOK_SECRET to {_MIN_KEY_BYTES} or more random "
        'bytes in base64. To make one: echo "whsec_$(openssl rand -base64 32)"'
    )


def _is_url(url: str, *schemes: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0
    return False
