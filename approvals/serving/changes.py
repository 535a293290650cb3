"""Tells waiters that a request has changed, using one thread and one connection for them all.

Every change leaves an audit event. Postgres announces those; on SQLite we poll the log's tail.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from approvals.audit import log
from approvals.models import AuditEvent

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.025
QUIET_SECONDS = 30  # after which the listener checks that its connection is still alive


class Changes:
    """Make and use it on the event loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiters: dict[str, set[asyncio.Event]] = {}
        self._wanted = threading.Event()
        threading.Thread(target=self._follow, name="changes", daemon=True).start()

    @contextmanager
    def watch(self, request_id: str) -> Iterator[asyncio.Event]:
        """An event that is set whenever the request may have changed."""
        changed = asyncio.Event()
        self._waiters.setdefault(request_id, set()).add(changed)
        self._wanted.set()
        try:
            yield changed
        finally:
            self._waiters[request_id].remove(changed)
            if not self._waiters[request_id]:
                del self._waiters[request_id]
            if not self._waiters:
                self._wanted.clear()

    def wake(self, request_id: str | None) -> None:
        """Wake that request's waiters, or with None, everyone."""
        for each in self._waiters if request_id is None else [request_id]:
            for changed in self._waiters.get(each, ()):
                changed.set()

    def _follow(self) -> None:
        while not self._loop.is_closed():
            try:
                for subject in _listen() if connection.vendor == "postgresql" else self._poll():
                    self._loop.call_soon_threadsafe(self.wake, subject)
            except Exception as error:
                logger.warning("Lost track of changes, and will reconnect: %s", error)
                connection.close()
                time.sleep(1)

    def _poll(self) -> Iterator[str | None]:
        seen = log.head().seq
        yield None
        while self._wanted.wait():
            news = list(AuditEvent.objects.filter(seq__gt=seen).values_list("seq", "subject"))
            seen = news[-1][0] if news else seen
            yield from {subject for _, subject in news}
            time.sleep(POLL_SECONDS)


def _listen() -> Iterator[str | None]:
    """The subjects of new events. First None, for "anything may have changed before now"."""
    with connection.cursor() as cursor:
        cursor.execute(f"LISTEN {log.CHANNEL}")
        yield None
        while True:
            for notice in connection.connection.notifies(timeout=QUIET_SECONDS):
                yield notice.payload
            cursor.execute("SELECT 1")
