"""Reads the operations of an OpenAPI 3.0, 3.1 or Swagger 2.0 document."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urljoin, urlsplit

from connectors import schemas
from connectors.calling.http_requests import FORM, METHOD_OVERRIDE
from connectors.connecting import definitions
from connectors.connecting.definitions import Definition, Offer
from connectors.connecting.pinning import pinned, resolved
from connectors.errors import Inexpressible, Unusable
from connectors.source import is_url
from trusted.http.urls import has_dot_segment

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch")
_SEPARATORS = {
    **{"csv": ",", "ssv": " ", "tsv": "\t", "pipes": "|"},
    **{"form": ",", "spaceDelimited": " ", "pipeDelimited": "|"},
}
# These say who asks, where a request goes, or how it is read, so no program may set one.
_OUR_HEADERS = re.compile(
    r"accept(-encoding)?|authorization|connection|content-(type|length|encoding)|cookie|expect"
    r"|forwarded|host|idempotency-key|proxy-.*|te|trailer|transfer-encoding|upgrade|user-agent"
    r"|x-(forwarded-.*|host|(http-)?method(-override)?|(original|rewrite)-ur[li])"
)


def check_version(document: dict[str, Any], name: str) -> None:
    version = str(document.get("openapi") or document.get("swagger"))
    if not re.match(r"2(\.0)?$|3(\.[01]\b|$)", version):
        raise Unusable(f"{name} is not an OpenAPI 3.0, 3.1 or Swagger 2.0 document.")
    if not isinstance(document.get("paths"), dict):
        raise Unusable(f"{name} has no `paths`, so there is nothing to connect.")


def base_url(document: dict[str, Any], location: str) -> str:
    """What the document says, which may be relative to where it was found."""
    try:
        if "swagger" not in document:
            server = (document.get("servers") or [{"url": "/"}])[0]
            url = re.sub(
                r"\{(.*?)\}", lambda v: str(server["variables"][v[1]]["default"]), server["url"]
            )
        elif "host" in document:
            schemes = document.get("schemes") or [urlsplit(location).scheme or "https"]
            scheme = "https" if "https" in schemes else schemes[0]
            url = f"{scheme}://{document['host']}{document.get('basePath', '')}"
        else:
            url = document.get("basePath", "/")
        if is_url(url := urljoin(location if is_url(location) else "", url)):
            return str(url).rstrip("/")
    except (AttributeError, LookupError, TypeError, ValueError):
        pass
    raise Unusable("The document does not say where the API is. Give --base-url.")


def offers(document: dict[str, Any], operators_headers: Collection[str]) -> list[Offer]:
    api = _Api(document, {_header_key(name) for name in operators_headers})
    found: list[Offer] = []
    for path, item in document["paths"].items():
        if path.startswith("x-"):
            continue
        try:
            if not isinstance(item := resolved(item, document), dict):
                raise Inexpressible("it does not list operations")
        except Inexpressible as error:
            found.append((path, partial(_refuse, error)))
            continue
        for method in (each for each in item if each in _METHODS):
            name = item[method].get("operationId") if isinstance(item[method], dict) else None
            name = str(name or "_".join([method, *re.findall(r"\w+", path)]))
            found.append((name, partial(api.define, name, method, path, item)))
    return found


def _refuse(error: Inexpressible, _: list[str]) -> Definition:
    raise error


@dataclass
class _Api:
    document: dict[str, Any]
    operators_headers: set[str]

    def define(
        self, name: str, method: str, path: str, item: dict[str, Any], notes: list[str]
    ) -> Definition:
        operation = item[method]
        if not re.fullmatch(r"/[^?#\s\\]*", path) or has_dot_segment(path):
            raise Inexpressible(f"its path, {path}, is not a plain path")
        if (operation.get("servers") or item.get("servers")) not in (
            None,
            [],
            self.document.get("servers"),
        ):
            raise Inexpressible("it is served from another address than the rest")
        listed = [*item.get("parameters", ()), *operation.get("parameters", ())]
        declared = {(p["in"], p["name"]): p for p in (resolved(p, self.document) for p in listed)}
        for variable in re.findall(r"\{([^{}]*)\}", path):
            declared.setdefault(("path", variable), {"in": "path", "name": variable})

        found = [self._parameter(each, path, notes) for each in declared.values()]
        found.append(self._body(operation, list(declared.values())))
        places = ["path", "body", "query", "header"]
        # Required ones go first in any case. Among them, a body comes last.
        ordered = sorted(
            filter(None, found),
            key=lambda p: (
                len(places) if p["in"] == "body" and p["required"] else places.index(p["in"])
            ),
        )
        parameters = definitions.by_python_name(ordered)
        schema = {
            "type": "object",
            "properties": {key: each.pop("schema") for key, each in parameters.items()},
            "required": [key for key, each in parameters.items() if each["required"]],
        }
        summary, description = operation.get("summary"), operation.get("description")
        return {
            "name": name,
            "title": definitions.title_from(summary, description, name),
            "description": "\n\n".join(str(each) for each in (summary, description) if each),
            "read_only_hint": method in ("get", "head"),
            "method": method.upper(),
            "path": path,
            "parameters": {key: {**each, "key": key} for key, each in parameters.items()},
            "schema": pinned(schema, self.document),
            "answer": self._answer(operation, notes),
        }

    def _parameter(self, declared: dict[str, Any], path: str, notes: list[str]) -> Any:
        """None for one that programs do not give. An optional one is dropped if need be."""
        name, place = declared["name"], declared["in"]
        if place in ("body", "formData") or (place == "path" and f"{{{name}}}" not in path):
            return None
        key = _header_key(name)
        if place == "header" and (key in self.operators_headers or _OUR_HEADERS.fullmatch(key)):
            return None
        required = place == "path" or declared.get("required") is True
        schema = self._schema_of(declared)
        root = pinned(schema, self.document)
        try:
            style = self._style(declared, schemas.types(root, root) == ["object"])
        except Inexpressible as error:
            if required:
                raise
            notes.append(f"an optional parameter is left out: {error}")
            return None
        if place == "path" and self._is_last(name, path):
            style["slashes"] = True
        return {"name": name, "in": place, "required": required, **style, "schema": schema}

    def _schema_of(self, declared: dict[str, Any]) -> Any:
        if "swagger" in self.document and "schema" not in declared:
            return {"type": "string", **declared}  # pinning drops the keys that are not a schema's
        [holder, *_] = declared.get("content", {"": declared}).values()
        return _described(holder.get("schema", {"type": "string"}), declared)

    def _style(self, declared: dict[str, Any], is_object: bool) -> dict[str, Any]:
        name, place, style = declared["name"], declared["in"], self._spelling(declared)
        if place not in ("path", "query", "header", "cookie"):
            raise Inexpressible(f"`{name}` has `in: {place}`, and not path, query or header")
        if place == "cookie" or name == METHOD_OVERRIDE:
            raise Inexpressible(f"a program may not set `{name}` in the {place}")
        if place == "header" and not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise Inexpressible(f"`{name}` is not the name of a header")
        if is_object and not (place == "query" and "style" in style):
            raise Inexpressible(f"`{name}` is an object, whose fields could pass for parameters")
        if place == "query":
            return style
        if (
            "style" in style
            or declared.get("style", "simple") != "simple"
            or style.get("separator", ",") != ","
        ):
            raise Inexpressible(f"`{name}` has a style that is not supported in the {place}")
        return {}

    def _spelling(self, declared: dict[str, Any]) -> dict[str, Any]:
        """How a list or an object is written in a query or a form. Empty: the name is repeated."""
        if "swagger" in self.document:
            style = declared.get("collectionFormat", "csv")
            joins = declared.get("type") == "array" and style != "multi"
            return {"separator": _SEPARATORS[style]} if joins else {}
        style = declared.get("style", "form")
        if "content" in declared or "json" in declared.get("contentType", ""):
            return {"style": "json"}
        if style == "deepObject":
            return {"style": "brackets"}
        joins = style in _SEPARATORS and not declared.get("explode", style == "form")
        return {"separator": _SEPARATORS[style]} if joins else {}

    def _is_last(self, name: str, path: str) -> bool:
        """Whether no other operation lies beyond it, so that a slash in it can reach none."""
        if not path.endswith(f"/{{{name}}}"):
            return False
        start = path.split("/")[:-1]
        return not any(
            all(a == b or "{" in a + b for a, b in zip(start, other.split("/"), strict=False))
            for other in self.document["paths"]
            if other.count("/") > len(start)
        )

    def _body(self, operation: dict[str, Any], declared: list[dict[str, Any]]) -> Any:
        if "swagger" in self.document:
            body = self._swagger_body(operation, declared)
        else:
            body = resolved(operation.get("requestBody", {}), self.document)
        content = {
            media.partition(";")[0].strip().lower(): each or {}
            for media, each in body.get("content", {}).items()
        }
        if not content:
            return None
        wanted = r"application/json", r"application/[\w.+-]*json|\*/\*", FORM, r"text/[\w.+-]+"
        media = next((m for form in wanted for m in content if re.fullmatch(form, m)), None)
        if media is None:
            raise Inexpressible(f"its body is {', '.join(content)}, and not JSON, a form or text")
        schema = (
            {"type": "string"} if media.startswith("text/") else content[media].get("schema", {})
        )
        made = {"name": "body", "in": "body", "required": body.get("required") is True}
        made |= {
            "media": media.replace("*/*", "application/json"),
            "schema": _described(schema, body),
        }
        if media == FORM:
            root, encoding = pinned(schema, self.document), content[media].get("encoding", {})
            names = schemas.fields([root], root)
            made["fields"] = {name: self._spelling(encoding.get(name, {})) for name in names}
        return made

    def _swagger_body(self, operation: dict[str, Any], declared: list[dict[str, Any]]) -> Any:
        """As OpenAPI 3 would have it."""
        consumes = operation.get("consumes") or self.document.get("consumes") or []
        for each in declared:
            if each["in"] == "body":
                return {**each, "content": dict.fromkeys(consumes or ["application/json"], each)}
        fields = {each["name"]: each for each in declared if each["in"] == "formData"}
        if not fields:
            return {}
        needed = [name for name, each in fields.items() if each.get("required")]
        has_file = any(each.get("type") == "file" for each in fields.values())
        multipart = has_file or ("multipart/form-data" in consumes and FORM not in consumes)
        schema = {"type": "object", "properties": fields, "required": needed}
        form = {"schema": schema, "encoding": fields}
        return {
            "required": bool(needed),
            "content": {"multipart/form-data" if multipart else FORM: form},
        }

    def _answer(self, operation: dict[str, Any], notes: list[str]) -> str:
        responses = operation.get("responses") or {}
        for status in sorted(each for each in responses if each.startswith("2")):
            try:
                response = resolved(responses[status], self.document) or {}
            except Inexpressible as error:
                notes.append(f"the shape of its answer is unknown: {error}")
                continue
            for media, each in (response.get("content") or {"json": response}).items():
                if ("json" in media or media == "*/*") and "schema" in (each or {}):
                    return definitions.expected_answer(each["schema"], self.document, notes)
        return ""


def _described(schema: Any, holder: dict[str, Any]) -> Any:
    described = isinstance(schema, dict) and holder.get("description")
    return {**schema, "description": holder["description"]} if described else schema


def _header_key(name: str) -> str:
    return name.lower().replace("_", "-")  # many servers read the two alike
