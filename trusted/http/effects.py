"""What a program can do over HTTP. Any status but 2xx is a failure."""

import clauz3

from . import client, urls

CONTENT_TYPES = ("application/json", "application/x-www-form-urlencoded", "text/plain")
PATCH_TYPES = (*CONTENT_TYPES, "application/merge-patch+json", "application/json-patch+json")
# Named as the variable is, because a program that uses a method that is off is shown this name.
CLAUZ3_HTTP_METHODS = urls.allowed_methods()

# A shipped layer is switched off if a team's layer has a tool of the same name. Discovery compares
# only functions whose decorator is spelt `trusted`, so these aliases keep the optional methods out
# of it: a team with its own `http_delete` still has `http_get`.
_reads = clauz3.trusted(read_only=True)
_changes = clauz3.trusted(reversibility="irreversible")


@clauz3.settings
def current() -> clauz3.Settings:
    origins, methods = urls.allowed_origins(), urls.allowed_methods()
    note = f"These are real requests, to {', '.join(origins)}."
    if off := [each for each in urls.OPTIONAL_METHODS if each not in methods]:
        note += f" Switched off: {', '.join(off)}."
    return clauz3.Settings({"origins": origins, "methods": methods}, note)


@clauz3.trusted(read_only=True)
@clauz3.shown("Fetch a web address", labels={"url": "Web address"})
def http_get(url: str) -> str:
    """Fetch a URL's text."""
    return client.answer_to("GET", url, {}).text


@clauz3.requires(lambda url, body, content_type: content_type in CONTENT_TYPES)
@clauz3.trusted(reversibility="irreversible")
@clauz3.shown(
    "Post to a web address",
    noun="web post/web posts",
    labels={"url": "Web address", "content_type": "Format", "body": "Content"},
    text="body",
)
def http_post(url: str, body: str, content_type: str = "application/json") -> str:
    """Post text to a URL, and give the answer's text."""
    return _change("POST", url, body, content_type)


@clauz3.requires(lambda url: "PUT" in CLAUZ3_HTTP_METHODS)
@clauz3.requires(lambda content_type: content_type in CONTENT_TYPES)
@_changes
@clauz3.shown(
    "Replace what is at a web address",
    labels={"url": "Web address", "content_type": "Format", "body": "Content"},
    text="body",
)
def http_put(url: str, body: str, content_type: str = "application/json") -> str:
    """Replace what is at a URL with this text, and give the answer's text.

    A contract about posts rules this out. State only_changes or changes_at_most.
    """
    return _change("PUT", url, body, content_type)


@clauz3.requires(lambda url: "PATCH" in CLAUZ3_HTTP_METHODS)
@clauz3.requires(lambda content_type: content_type in PATCH_TYPES)
@_changes
@clauz3.shown(
    "Change what is at a web address",
    labels={"url": "Web address", "content_type": "Format", "body": "Content"},
    text="body",
)
def http_patch(url: str, body: str, content_type: str = "application/json") -> str:
    """Change part of what is at a URL, and give the answer's text.

    A contract about posts rules this out. State only_changes or changes_at_most.
    """
    return _change("PATCH", url, body, content_type)


@clauz3.requires(lambda url: "DELETE" in CLAUZ3_HTTP_METHODS)
@_changes
@clauz3.shown("Delete what is at a web address", labels={"url": "Web address"})
def http_delete(url: str) -> str:
    """Delete what is at a URL, and give the answer's text.

    A contract about posts rules this out. State only_changes or changes_at_most.
    """
    return client.answer_to("DELETE", url, {"Idempotency-Key": clauz3.idempotency_key()}).text


@clauz3.requires(lambda url: "HEAD" in CLAUZ3_HTTP_METHODS)
@_reads
@clauz3.shown("Fetch the headers of a web address", labels={"url": "Web address"})
def http_head(url: str) -> dict[str, str]:
    """Fetch a URL's headers, without its text. Their names are in lower case."""
    headers = client.answer_to("HEAD", url, {}).headers
    return {name: value for name, value in headers.items() if name != "set-cookie"}  # a credential


def _change(method: str, url: str, body: str, content_type: str) -> str:
    headers = {"Content-Type": content_type, "Idempotency-Key": clauz3.idempotency_key()}
    return client.answer_to(method, url, headers, body).text
