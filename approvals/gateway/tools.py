"""A route as a generated layer: one tool that forwards, and contracts about its calls."""

import base64
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import clauz3
from approvals.models import Request, Route
from clauz3._layers.catalogue import Catalogue, Layer
from clauz3._loading import register
from clauz3.spec import ConjunctionSpec
from trusted.http import client

PREFIX = "gateway."
# In a program's inputs and in the journal, a body is text, or else this and its Base64.
_BINARY = "\ufffdbase64:"


def tool_of(route: str) -> str:
    return f"{PREFIX}{route}.forward"


def package_of(route: str) -> str:
    return f"tools.{PREFIX}{route}.trusted"


def with_routes(layers: Catalogue, routes: Iterable[Route]) -> Catalogue:
    """Each route is a layer, so that a change of one leaves the others' approvals standing."""
    whole = replace(
        layers,
        **{
            name: dict(getattr(layers, name))
            for name in ("layers", "tools", "contracts", "modules")
        },
    )
    for route in routes:
        layer = whole.layers[PREFIX + route.name] = _layer(route)
        one = Catalogue()  # by itself, since every route's tool has the same name
        members = {
            each.__name__: register(each, each.__name__, layer, one) for each in _functions(route)
        }
        whole.tools |= one.tools
        whole.contracts |= one.contracts
        parents = ("tools", "tools.gateway", layer.package.removesuffix(".trusted"))
        whole.modules |= {name: {} for name in parents} | {layer.package: dict(members)}
    return whole


def _layer(route: Route) -> Layer:
    note = f"It goes to {route.upstream}."
    settings = clauz3.Settings(route.definition | {"version": route.version}, note)
    return Layer(
        name=PREFIX + route.name,
        package=package_of(route.name),
        title=f"The route {route.name}",
        summary="Forwards an agent's HTTP request.",
        secrets=(),
        source_digest="route",
        imports=frozenset(),
        summed=frozenset(),
        policies=(),
        settings=lambda: settings,
        uses_trusted=True,
    )


def _functions(route: Route) -> list[Callable[..., Any]]:
    @clauz3.trusted(reversibility=route.reversibility)  # type: ignore[call-overload,untyped-decorator]
    def forward(method: str, target: str, headers: dict[str, str], body: str) -> dict[str, object]:
        """Forward one HTTP request, exactly as it is shown."""
        return _forward(route.upstream, method, target, headers, body)

    calls = clauz3.effect(forward)

    @clauz3.contract(
        sentence=f"Makes one {{method}} request to {{target}} on the route {route.name}."
    )
    def one_request(method: str, target: str) -> clauz3.ContractSpec:
        same = calls.all(lambda call: call.method == method and call.target == target)
        return ConjunctionSpec((same, calls.count() <= 1))

    @clauz3.contract(sentence=f"Uses only {{methods}} on the route {route.name}.")
    def only_methods(methods: list[str]) -> clauz3.ContractSpec:
        return calls.all(lambda call: call.method in methods)

    @clauz3.contract(
        sentence=f"Requests only what begins with {{prefix}} on the route {route.name}."
    )
    def only_under(prefix: str) -> clauz3.ContractSpec:
        return calls.all(lambda call: call.target.startswith(prefix))

    return [forward, one_request, only_methods, only_under]


def _forward(
    upstream: str, method: str, target: str, headers: dict[str, str], body: str
) -> dict[str, object]:
    key, parts = clauz3.idempotency_key(), urlsplit(upstream)
    # Each attempt has a trace of its own, so that is no part of what was approved.
    trace = Request.objects.values_list("traceparent", flat=True).get(
        receipt=key.rpartition("-")[0]
    )
    ours = {"idempotency-key": key} | ({"traceparent": trace} if trace else {})
    origin = f"{parts.scheme}://{parts.netloc}"
    answer = client.request(
        method, origin, url_of(upstream, target), headers | ours, as_bytes(body) or None
    )
    if answer.withheld:
        return {"status": answer.status, "withheld": answer.withheld}
    kept = {name: value for name, value in answer.headers.items() if name != "set-cookie"}
    return {"status": answer.status, "headers": kept, "body": as_text(answer.content)}


def url_of(upstream: str, target: str) -> str:
    """The target `/` is the upstream as it was registered."""
    path, mark, query = target.partition("?")
    return (upstream if path == "/" else upstream.removesuffix("/") + path) + mark + query


def as_text(body: bytes) -> str:
    text = body.decode(errors="replace")
    return _BINARY + base64.b64encode(body).decode() if "\ufffd" in text else text


def is_text(body: str) -> bool:
    return not body.startswith(_BINARY)


def as_bytes(body: str) -> bytes:
    return body.encode() if is_text(body) else base64.b64decode(body.removeprefix(_BINARY))
