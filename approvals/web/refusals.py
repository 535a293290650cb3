"""Puts each refused request in the audit log, without letting a flood fill it."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable

from django.contrib.auth.models import User
from django.db import DatabaseError, transaction
from django.http import HttpRequest, HttpResponse

from approvals.base.audit import log
from approvals.models import Agent

logger = logging.getLogger(__name__)

STATUSES = (401, 403, 409, 429)
MOST_A_MINUTE = 20  # for each caller, kind of event and web process
# Keys of `request.META`, which no client can set. The agent is one whose token no longer works.
_THROTTLE, REFUSED_AGENT = "clauz3.throttle", "clauz3.refused_agent"

Handler = Callable[[HttpRequest], HttpResponse]


class _Throttle:
    def __init__(self) -> None:
        self._lock, self._minute = threading.Lock(), 0
        self._seen, self._unrecorded = Counter[object](), Counter[object]()

    def admit(self, key: object) -> int | None:
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._seen = minute, Counter()
            self._seen[key] += 1
            if self._seen[key] > MOST_A_MINUTE:
                self._unrecorded[key] += 1
                return None
            return self._unrecorded.pop(key, 0)


def admit(request: HttpRequest, kind: str, actor: log.Actor) -> int | None:
    """None if this refusal is only to be counted. Otherwise, how many were since the last."""
    throttle: _Throttle = request.META[_THROTTLE]
    return throttle.admit((kind, log.name_of(actor)))


class Refusals:
    def __init__(self, get_response: Handler) -> None:
        self._get_response, self._throttle = get_response, _Throttle()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.META[_THROTTLE] = self._throttle
        response = self._get_response(request)
        has_a_record = "audit_hash" in (getattr(response, "data", None) or ())  # gateway replies
        if response.status_code in STATUSES and request.resolver_match and not has_a_record:
            try:
                self._record(request, response)
            except DatabaseError:
                logger.exception("Could not record a refusal")
        return response

    def _record(self, request: HttpRequest, response: HttpResponse) -> None:
        agent = getattr(request, "auth", None) or request.META.get(REFUSED_AGENT)
        who = agent or getattr(request, "user", None)
        actor: log.Actor = who if isinstance(who, Agent | User) else "anonymous"
        if (unrecorded := admit(request, "access.refused", actor)) is None:
            return
        assert request.resolver_match
        problem = getattr(response, "data", None) or {}
        with transaction.atomic():
            log.record(
                "access.refused",
                actor,
                "service",
                status=response.status_code,
                code=problem.get("code"),
                detail=problem.get("detail", "")[:300],
                # Log the URL pattern, since the actual path could hold a secret.
                route=f"{(request.method or '')[:10]} /{request.resolver_match.route}",
                id=request.resolver_match.kwargs.get("id", "")[:28],
                unrecorded=unrecorded,
            )
