"""What a program can do over HTTP. Any status but 2xx is a failure."""

import clauz3

from . import client, urls

CONTENT_TYPES = ("application/json", "application/x-www-form-urlencoded", "text/plain")


@clauz3.settings
def current() -> clauz3.Settings:
    origins = urls.allowed_origins()
    return clauz3.Settings(
        {"origins": origins}, f"These are real requests, to {', '.join(origins)}."
    )


@clauz3.trusted(read_only=True)
def http_get(url: str) -> str:
    """Fetch a URL's text."""
    return client.text_of("GET", url, {})


@clauz3.requires(lambda url, body, content_type: content_type in CONTENT_TYPES)
@clauz3.trusted(reversibility="irreversible")
def http_post(url: str, body: str, content_type: str = "application/json") -> str:
    """Post text to a URL, and give the answer's text."""
    headers = {"Content-Type": content_type, "Idempotency-Key": clauz3.idempotency_key()}
    return client.text_of("POST", url, headers, body)
