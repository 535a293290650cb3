"""Each of the gateway's routes is an ordinary layer, whose source is written from a template.

That source holds the route's definition, so the layer's digest changes whenever the route does.
"""

import base64
import re
from contextvars import ContextVar
from functools import partial
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

import clauz3
from approvals.base import multipart
from approvals.models import Route
from clauz3._declarations.signatures import CannotSign, current_signer
from clauz3._layers.discovery import Folder
from trusted.http import client

PREFIX = "gateway."
# Inputs and the journal hold a body as text. A binary body or part is this prefix, then Base64.
_BINARY = "\ufffdbase64:"
# Added to a signed route's source. A change to the template would alter every route's digest.
_SIGNING = "\nfrom approvals.base.route_layers import send_signed as send\n"
# That of the run in progress. It differs on each attempt, so it is not an approved header.
traceparent = ContextVar("traceparent", default="")


def tool_of(route: str) -> str:
    return f"{PREFIX}{route}.forward"


def package_of(route: str) -> str:
    return f"tools.{PREFIX}{route}.trusted"


def folder_of(route: Route) -> Folder:
    template = files(__package__).joinpath("route_layer.txt").read_text()
    source = f"ROUTE = {route.definition | {'version': route.version}!a}\n{template}"
    if route.signed:
        source += _SIGNING
    package, path = package_of(route.name), Path(f"<route {route.name}, version {route.version}>")
    about = {"title": f"The route {route.name}", "summary": "Forwards an agent's HTTP request."}
    return Folder(path, package, about, {package: (path, source.encode())})


def send(
    upstream: str, method: str, target: str, headers: dict[str, str], body: str, sign: bool = False
) -> dict[str, object]:
    key, parts = clauz3.idempotency_key(), urlsplit(upstream)
    trace = traceparent.get()
    ours = {"idempotency-key": key} | ({"traceparent": trace} if trace else {})
    origin = f"{parts.scheme}://{parts.netloc}"
    url, content = url_of(upstream, target), as_bytes(body) or None
    if sign:
        ours |= _signature(method, origin, url, headers | {"idempotency-key": key}, content)
    answer = client.request(method, origin, url, headers | ours, content)
    if answer.status >= 400:
        clauz3.run_warnings()[key] = f"The upstream failed, with status {answer.status}."
    if answer.withheld:
        return {"status": answer.status, "withheld": answer.withheld}
    kept = {name: value for name, value in answer.headers.items() if name != "set-cookie"}
    return {"status": answer.status, "headers": kept, "body": as_text(answer.content)}


send_signed = partial(send, sign=True)


def _signature(
    method: str, origin: str, url: str, headers: dict[str, str], content: bytes | None
) -> dict[str, str]:
    """Sign the request that `client.request` will build, where the operator's headers win."""
    import httpx2  # slow to load, and only a run needs it

    merged = httpx2.Headers(headers)
    merged.update(client.credentials_for(origin))
    try:
        request = httpx2.Request(method, url, headers=merged, content=content)
        return current_signer()(request, headers)
    except (CannotSign, httpx2.InvalidURL) as error:
        raise clauz3.ToolError(str(error)) from None


def url_of(upstream: str, target: str) -> str:
    """Append the target to the upstream URL. The target `/` adds nothing, not even a slash."""
    path, mark, query = target.partition("?")
    return (upstream if path == "/" else upstream.removesuffix("/") + path) + mark + query


def as_text(body: bytes, content_type: str = "") -> str:
    """Of a multipart body, only the parts' binary contents are Base64, so the rest can be read."""
    if not (form := multipart.split(content_type, body)):
        return _spelt(body)
    parts = []
    for piece in form.pieces:
        head, gap, rest = piece.partition(b"\r\n\r\n")
        content = rest.removesuffix(b"\r\n")
        parts.append("".join(map(_spelt, (head, gap, content, rest[len(content) :]))))
    return form.delimiter.decode().join(parts)  # Base64 has no dash or line break, so these end it


def _spelt(data: bytes) -> str:
    text = data.decode(errors="replace")
    return _BINARY + base64.b64encode(data).decode() if "\ufffd" in text else text


def is_text(body: str) -> bool:
    return _BINARY not in body


def as_bytes(body: str) -> bytes:
    binary = f"{_BINARY}([A-Za-z0-9+/=]*)".encode()
    return re.sub(binary, lambda found: base64.b64decode(found[1]), body.encode())
