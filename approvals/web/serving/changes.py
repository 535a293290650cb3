"""Tells waiters that a request has changed, using one thread and one connection for them all.

Every change leaves an audit event. Postgres announces those. On SQLite, and behind a pooler, we
poll the log's tail.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from django.db import connection

from approvals.base.audit import log
from approvals.base.sql import queries

logger = logging.getLogger(__name__)

# CALLS never end a wait. ROUTINE events do not end a wait with `until=attention`.
CALLS = queries.UNANNOUNCED
ROUTINE = (*CALLS, "request.submitted", "request.approved", "request.running")
POLL_SECONDS = 0.025
QUICK_POLL_SECONDS, LIVELY_SECONDS = 0.004, 0.25  # on an idle service, just after a wait begins
_MOST_NEWS = 1000
QUIET_SECONDS = 30  # after which the listener checks that its connection is still alive


class Changes:
    """Create and use this only on the event loop's thread."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiters: dict[str, dict[asyncio.Event, Collection[str]]] = {}
        self._under_way: set[str] = set()
        self._wanted, self._last_joined = threading.Event(), 0.0
        threading.Thread(target=self._follow, name="changes", daemon=True).start()

    @contextmanager
    def watch(self, request_id: str, ignoring: Collection[str]) -> Iterator[asyncio.Event]:
        """Yield an event that is set when the request gets an audit event of a kind not ignored."""
        changed = asyncio.Event()
        self._waiters.setdefault(request_id, {})[changed] = ignoring
        self._last_joined = time.monotonic()
        self._wanted.set()
        try:
            yield changed
        finally:
            del self._waiters[request_id][changed]
            if not self._waiters[request_id]:
                del self._waiters[request_id]
            if not self._waiters:
                self._wanted.clear()

    def is_under_way(self, request_id: str) -> bool:
        """Whether we heard of its submission, and have heard only what is `ROUTINE` since."""
        return request_id in self._under_way

    def wake(self, kind: str = "", request_id: str | None = None) -> None:
        """Wake the waiters for this request or, with no request, all waiters."""
        for each in self._waiters if request_id is None else [request_id]:
            for changed, ignoring in self._waiters.get(each, {}).items():
                if kind not in ignoring:
                    changed.set()

    def _follow(self) -> None:
        while not self._loop.is_closed():
            try:
                listen = partial(queries.announcements, QUIET_SECONDS)
                for news in listen() if queries.can_listen() else self._poll():
                    self._note(news)
                    if not news or news[1] in self._waiters:  # who look only after they join
                        self._loop.call_soon_threadsafe(partial(self.wake, *news))
            except Exception as error:
                logger.warning("Lost track of changes, and will reconnect: %s", error)
                connection.close()
                time.sleep(1)

    def _note(self, news: Sequence[str]) -> None:
        if not news or len(self._under_way) > _MOST_NEWS:
            self._under_way.clear()
        elif news[0] == "request.submitted":
            self._under_way.add(news[1])
        elif news[0] not in ROUTINE:
            self._under_way.discard(news[1])

    def _poll(self) -> Iterator[Sequence[str]]:
        seen = log.head().seq
        yield ()
        while self._wanted.wait():
            if len(news := queries.events_after(seen, _MOST_NEWS)) == _MOST_NEWS:
                seen, news = log.head().seq, []  # much happened while nobody waited
                yield ()
            for seq, kind, subject in news:
                seen = seq
                yield kind, subject
            lively = (
                len(self._waiters) < 3 and time.monotonic() < self._last_joined + LIVELY_SECONDS
            )
            time.sleep(QUICK_POLL_SECONDS if lively else POLL_SECONDS)
