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
MOST_A_MINUTE = 20  # per caller and web process. The next event logged counts those skipped.

Handler = Callable[[HttpRequest], HttpResponse]


class Refusals:
    def __init__(self, get_response: Handler) -> None:
        self._get_response, self._lock, self._minute = get_response, threading.Lock(), 0
        self._seen, self._unrecorded = Counter[str](), Counter[str]()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self._get_response(request)
        has_a_record = "audit_hash" in (getattr(response, "data", None) or ())  # gateway replies
        if response.status_code in STATUSES and request.resolver_match and not has_a_record:
            try:
                self._record(request, response)
            except DatabaseError:
                logger.exception("Could not record a refusal")
        return response

    def _record(self, request: HttpRequest, response: HttpResponse) -> None:
        who = getattr(request, "auth", None) or getattr(request, "user", None)
        actor = who if isinstance(who, Agent | User) else None
        name = log.name_of(actor) if actor else "anonymous"
        if (unrecorded := self._throttle(name)) is None:
            return
        assert request.resolver_match
        problem = getattr(response, "data", None) or {}
        with transaction.atomic():
            log.record(
                "access.refused",
                actor or "anonymous",
                "service",
                status=response.status_code,
                code=problem.get("code"),
                detail=problem.get("detail", "")[:300],
                # Log the URL pattern, since the actual path could hold a secret.
                route=f"{(request.method or '')[:10]} /{request.resolver_match.route}",
                id=request.resolver_match.kwargs.get("id", "")[:28],
                unrecorded=unrecorded,
            )

    def _throttle(self, name: str) -> int | None:
        with self._lock:
            if (minute := int(time.monotonic() // 60)) != self._minute:
                self._minute, self._seen = minute, Counter()
            self._seen[name] += 1
            if self._seen[name] > MOST_A_MINUTE:
                self._unrecorded[name] += 1
                return None
            return self._unrecorded.pop(name, 0)
