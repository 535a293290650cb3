"""The gateway's HTTP side: from the caller's bytes to an action, and from a reply to JSON."""

import base64
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any, cast
from urllib.parse import quote

from django.urls import path
from django.utils import timezone
from rest_framework.request import Request as HttpRequest
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.base import route_layers
from approvals.base.errors import Refusal, TooFast, TooLarge
from approvals.models import Agent, Call, Route
from approvals.services.gateway import deciding, profile, records
from approvals.services.gateway.actions import Action
from approvals.services.gateway.profile import Context, Reply
from approvals.web import refusals
from approvals.web.api import access
from clauz3._types import wire
from trusted.http.urls import has_dot_segment

MOST_BODY_BYTES = 128 * 1024
MOST_CHARACTERS = 4000  # in the target, and in each header
# A caller waits on one of the web server's threads, and must leave some for everyone else.
MOST_AT_ONCE, MOST_FOR_ONE = 8, 6  # in all, and for any one agent or route
_TRACEPARENT = re.compile(r"[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")
_AS_SENT = "%!$&'()*+,;=:@/?[]|"  # other signs in a target are encoded before anyone sees it

_in_flight, _in_flight_lock = Counter[object](), threading.Lock()


class Gateway(APIView):
    authentication_classes = (access.BearerAuthentication,)
    permission_classes = (access.Agents,)
    schema = None
    http_method_names = ["get", "post", "put", "patch", "delete"]  # noqa: RUF012 (Django's own)

    def post(self, request: HttpRequest, name: str = "", rest: str = "") -> Response:
        agent, headers = cast(Agent, request.auth), _headers(request)
        context, started = Context.of(headers), timezone.now()
        route, reply = _route(name, context.scope), profile.malformed(headers)
        if route is None:
            unknown = Reply("REJECT", "UNKNOWN_ROUTE", "No route of that name is on.")
            unscoped = Reply("BLOCK", "INVALID_SCOPE", "That is not the scope of just one route.")
            reply = reply or (unknown if name else unscoped)
        elif reply is None:
            action = _action(request, route, rest, headers)
            found = _TRACEPARENT.fullmatch(headers.get("traceparent", ""))
            trace = found[0] if found else ""
            with _concurrency_slot(agent, route):
                reply = deciding.decide(deciding.Attempt(agent, route, context, action, trace))
        # What changed something is always recorded. The rest costs a caller nothing to repeat.
        changed = reply.went or (reply.request and reply.request.created_at >= started)
        unrecorded = 0 if changed else refusals.admit(request, reply.decision, agent)
        return _answer(agent, context, reply, route, unrecorded)

    get = put = patch = delete = post


def _headers(request: HttpRequest) -> dict[str, str]:
    """If a header is repeated, use the last. Read from ASGI, since Django would join them."""
    if scope := request.META.get("asgi.scope"):
        found = {n.decode("latin-1"): v.decode("latin-1") for n, v in scope["headers"]}
    else:
        found = {name.lower(): value for name, value in request.headers.items()}
    if any(len(v) > MOST_CHARACTERS for n, v in found.items() if n.startswith(profile.PREFIX)):
        raise TooLarge("too-large", f"A header can have at most {MOST_CHARACTERS:,} characters.")
    return found


def _route(name: str, scope: str | None) -> Route | None:
    """Find the route by name or, for ProofPath's standard URLs, which have none, by scope."""
    found = Route.objects.filter(**{"name": name} if name else {"scope": scope or ""})
    on = [each for each in found if each.status == "on"]
    return on[0] if len(on) == 1 else None


def _action(request: HttpRequest, route: Route, rest: str, headers: dict[str, str]) -> Action:
    # Decoding would turn %2F into a slash, so the path is taken as it was sent.
    raw = request.META.get("asgi.scope", {}).get("raw_path") or quote(request.path).encode()
    segments = raw.decode("latin-1").split("/", 3)
    if rest and segments[:3] != ["", "gateway", route.name]:
        raise Refusal("invalid", f"Write /gateway/{route.name}/ without percent-encoding.")
    beneath = segments[3:] if rest else []
    query = request.META.get("QUERY_STRING", "")
    target = quote("/" + "".join(beneath) + f"?{query}" * bool(query), _AS_SENT, "latin-1")
    if has_dot_segment(target.partition("?")[0]):
        raise Refusal("invalid", "A path cannot have a `.` or `..` segment.")
    if len(request.body) > MOST_BODY_BYTES or len(target) > MOST_CHARACTERS:
        most = f"{MOST_BODY_BYTES:,} bytes of body and {MOST_CHARACTERS:,} of path and query"
        raise TooLarge("too-large", f"An action can have at most {most}.")
    forwarded = {
        n: headers[n].strip() for n in (*profile.FORWARDED, *route.headers) if headers.get(n)
    }
    if odd := [name for name, value in forwarded.items() if not re.fullmatch("[ -~]*", value)]:
        raise Refusal("invalid", f"The header {odd[0]} must be printable ASCII.")
    body = route_layers.as_text(request.body, forwarded.get("content-type", ""))
    return Action(route.name, str(request.method), target, forwarded, body)


@contextmanager
def _concurrency_slot(agent: Agent, route: Route) -> Iterator[None]:
    most = {None: MOST_AT_ONCE, agent.pk: MOST_FOR_ONE, route.name: MOST_FOR_ONE}
    with _in_flight_lock:
        if any(_in_flight[each] >= limit for each, limit in most.items()):
            raise TooFast("Too many actions are under way. Nothing was done. Try again.", 1)
        _in_flight.update(most.keys())
    try:
        yield
    finally:
        with _in_flight_lock:
            _in_flight.subtract(most.keys())


def _answer(
    agent: Agent, context: Context, reply: Reply, route: Route | None, unrecorded: int | None
) -> Response:
    """With None for `unrecorded`, the reply gets no record."""
    upstream = _upstreams_answer(reply) if reply.went else {}
    status, url = upstream.get("upstream_status"), route.upstream if route else ""
    audit_hash = None
    if unrecorded is not None:
        audit_hash = records.append(agent, context, reply, url, status, unrecorded)
    well_formed = reply.decision != "REJECT"
    body = {
        "protected_api": route.name if route else "",
        "upstream_url": url if route and route.scope in agent.scopes else "",
        "message": reply.message,
        "forwarded": status is not None,
        "upstream_status": None,
        **upstream,
        "request_id": reply.request and reply.request.id,
        "request_url": reply.request and reply.request.url,
        "audit_hash": audit_hash,
        "proofpath": {
            "decision": reply.decision,
            "reason": reply.reason,
            **asdict(context),
            "causal_valid": well_formed and reply.reason != "CAUSAL_CHAIN_BROKEN",
            "scope_valid": well_formed and reply.reason != "INVALID_SCOPE",
        },
    }
    wait = {"Retry-After": "5"} if reply.decision == "HOLD" else {}
    return Response(body, profile.STATUSES[reply.decision], headers=wait)


def _upstreams_answer(reply: Reply) -> dict[str, Any]:
    call = Call.objects.filter(run__request=reply.request).exclude(answer="").first()
    if call is None:
        return {"upstream_error": reply.message}
    answer = wire.decode(wire.loads(call.answer), {})
    if why := answer.get("withheld"):
        return {"upstream_status": answer["status"], "upstream_error": f"It answered, but {why}."}
    found = {"upstream_status": answer["status"], "upstream_headers": answer["headers"]}
    if route_layers.is_text(answer["body"]):
        return found | {"upstream_body": answer["body"]}
    return found | {
        "upstream_body_base64": base64.b64encode(route_layers.as_bytes(answer["body"])).decode()
    }


urlpatterns = [
    path("gateway", Gateway.as_view()),
    path("demo/protected", Gateway.as_view()),
    path("gateway/<slug:name>", Gateway.as_view()),
    path("gateway/<slug:name>/", Gateway.as_view()),
    path("gateway/<slug:name>/<path:rest>", Gateway.as_view()),
]
