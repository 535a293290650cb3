"""Contracts compare URLs as strings, so only a URL that every parser reads alike is sent."""

import os
import re
from urllib.parse import unquote

_HOST = r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?(:(?P<port>[1-9][0-9]{0,4}))?"
_URL = re.compile(rf"(?P<origin>https?://{_HOST})(?P<path>/[^?#]*)?(\?[^#]*)?")
# Off until the operator says otherwise. A deny rule, a budget or a review policy covers only the
# tools that it names, and one that names GET and POST may be meant to cover the whole layer.
OPTIONAL_METHODS = ("PUT", "PATCH", "DELETE", "HEAD")


def is_host(text: str) -> bool:
    """In lower case, perhaps with a port, and with nothing else."""
    found = re.fullmatch(_HOST, text)
    return found is not None and int(found["port"] or 0) < 2**16


def origin_of(entry: str) -> str:
    """A setting's `api.example.com` means HTTPS."""
    scheme, _, host = entry.lower().removesuffix("/").rpartition("://")
    if scheme not in ("", "http", "https") or not is_host(host):
        raise ValueError("a host is written like api.example.com or http://127.0.0.1:9000")
    return f"{scheme or 'https'}://{host}"


def allowed_origins() -> list[str]:
    entries = os.environ.get("CLAUZ3_HTTP_HOSTS", "").replace(",", " ").split()
    try:
        return sorted(set(map(origin_of, entries)))
    except ValueError as error:
        raise ValueError(f"in CLAUZ3_HTTP_HOSTS, {error}") from None


def allowed_methods() -> tuple[str, ...]:
    named = set(os.environ.get("CLAUZ3_HTTP_METHODS", "").upper().replace(",", " ").split())
    if unknown := named - {"GET", "POST", *OPTIONAL_METHODS}:
        choices = ", ".join(OPTIONAL_METHODS)
        raise ValueError(f"CLAUZ3_HTTP_METHODS may add {choices}, and not {min(unknown)!a}")
    return ("GET", "POST", *(each for each in OPTIONAL_METHODS if each in named))


def check(url: str) -> str:
    """Its origin, if it may be requested."""
    if not (parts := _URL.fullmatch(url)) or not url.isprintable():
        raise ValueError(f"{url!a} is not a plain URL: no user, fragment or capital in the host")
    if parts["origin"] not in (allowed := allowed_origins()):
        raise LookupError(f"{parts['origin']} is not allowed, only {', '.join(allowed)}")
    if has_dot_segment(parts["path"] or ""):
        raise ValueError(f"{url!a} has a `.` or `..` in its path")
    return parts["origin"]


def has_dot_segment(path: str) -> bool:
    """As any server might read it."""
    while (decoded := unquote(path)) != path:
        path = decoded
    return re.search(r"[/\\]\.\.?([/\\;?#\0-\x20]|$)", path) is not None
