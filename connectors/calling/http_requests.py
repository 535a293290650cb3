"""Spells checked arguments as an HTTP request, or refuses those that a server could misread."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from connectors.calling.arguments import json_text
from connectors.errors import Unsendable
from trusted.http.urls import has_dot_segment

FORM = "application/x-www-form-urlencoded"
METHOD_OVERRIDE = "_method"  # Rails, Laravel and others take this field for the method


@dataclass
class Request:
    method: str
    path: str  # with its query, and below the base URL
    headers: dict[str, str] = field(default_factory=dict)
    content: bytes | None = None


def request_for(definition: dict[str, Any], values: dict[str, Any]) -> Request:
    request, query, segments = Request(definition["method"], ""), [], {}
    for name, value in values.items():
        parameter = definition["parameters"][name]
        match parameter["in"]:
            case "path":
                segments[parameter["name"]] = _segment(name, value, parameter)
            case "query":
                query += _pairs(parameter["name"], value, parameter)
            case "header":
                request.headers[parameter["name"]] = _header(name, value)
            case "body":
                request.headers["Content-Type"] = parameter["media"]
                request.content = _body(value, parameter).encode()
    path = re.sub(r"\{([^{}]*)\}", lambda found: segments[found[1]], definition["path"])
    if has_dot_segment(path):
        raise Unsendable("a path parameter cannot be, or hold, `.` or `..`")
    request.path = path + (f"?{urlencode(query, quote_via=quote)}" if query else "")
    return request


def _segment(name: str, value: Any, parameter: dict[str, Any]) -> str:
    text = _joined(name, value, ",")
    # Many servers decode %2F before they choose a route, so encoding a slash is not enough.
    parts = re.split(r"[/\\]|%(?:25)*(?:2f|5c)", text, flags=re.I)
    if not all(parts) or (len(parts) > 1 and not parameter.get("slashes")):
        raise Unsendable(f"`{name}` must fill one segment of the path, so it cannot be {text!a}")
    return quote(text, safe="")


def _header(name: str, value: Any) -> str:
    text = _joined(name, value, ",")
    if not re.fullmatch("[ -~]*", text) or text != text.strip():
        raise Unsendable(f"`{name}` is a header: it must be ASCII, with no space at either end")
    return text


def _body(value: Any, parameter: dict[str, Any]) -> str:
    if parameter["media"].startswith("text/"):
        return _scalar("body", value)
    if isinstance(value, dict) and METHOD_OVERRIDE in value:
        raise Unsendable(f"`body.{METHOD_OVERRIDE}` could change the request's method")
    if parameter["media"] != FORM:
        return json_text(value)
    if not isinstance(value, dict):
        raise Unsendable("`body` is a form, so it must be a dict")
    styles, pairs = parameter.get("fields", {}), []
    for name, item in value.items():
        if name not in styles and not re.fullmatch(r"[\w-]+", name):
            raise Unsendable(f"a server could read the form field {name!a} as another")
        style = styles.get(name) or ({"style": "json"} if isinstance(item, dict) else {})
        pairs += _pairs(name, item, style)
    return urlencode(pairs)


def _pairs(name: str, value: Any, style: dict[str, Any]) -> list[tuple[str, str]]:
    """The `name=value` pairs of a query or a form."""
    if style.get("style") == "json":
        return [(name, json_text(value))]
    if value in ([], {}):
        raise Unsendable(f"`{name}` is empty, which cannot be told from leaving it out")
    if style.get("style") == "brackets" and isinstance(value, dict | list):
        inner = value if isinstance(value, dict) else {str(i): v for i, v in enumerate(value)}
        if any(not key or "[" in key or "]" in key for key in inner):
            raise Unsendable(f"a key in `{name}` is empty, or has a bracket")
        return [p for key, item in inner.items() for p in _pairs(f"{name}[{key}]", item, style)]
    if "separator" in style:
        return [(name, _joined(name, value, style["separator"]))]
    return [(name, _scalar(name, each)) for each in (value if isinstance(value, list) else [value])]


def _joined(name: str, value: Any, separator: str) -> str:
    if not isinstance(value, list):
        return _scalar(name, value)
    texts = [_scalar(name, item) for item in value]
    if any(separator in text for text in texts):
        raise Unsendable(f"an item of `{name}` holds {separator!a}, which separates the items")
    return separator.join(texts)


def _scalar(name: str, value: Any) -> str:
    if value is None or isinstance(value, dict | list):
        raise Unsendable(f"`{name}` is sent as text, so it cannot hold None, a dict or a list")
    return value if isinstance(value, str) else json_text(value)
