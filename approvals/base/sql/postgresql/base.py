"""Django's backend for Postgres, with fewer round trips and less planning.

Every transaction gets our isolation level and idle limit, whatever the database's defaults.
A pooler may run each transaction in another session, which it shares with other clients. So there
we keep nothing in the session: no setting, prepared statement, cursor or LISTEN.
"""

import select
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Self

import psycopg
from django.db.backends.postgresql import base, operations

TRUSTED_SECONDS = 1
IDLE_TIMEOUT = "idle_in_transaction_session_timeout"
# We wait for a lock and then read what its holder wrote, which a stricter level would hide.
ISOLATION = "read committed"
IDLE_LIMIT = "20s"  # or a process that froze in a transaction would hold its locks for ever


class PooledCursor(psycopg.ClientCursor[Any]):
    """Sends the settings with each transaction's first statement, in the same round trip."""

    def execute(self, query: Any, params: Any = None, **options: Any) -> Self:
        if self.connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            return super().execute(query, params, **options)
        # Without a BEGIN, statements that are sent together are one transaction.
        isolation = f"SET TRANSACTION ISOLATION LEVEL {ISOLATION}"
        limit = f"SET LOCAL {IDLE_TIMEOUT} = '{IDLE_LIMIT}'"
        super().execute(f"{isolation}; {limit}; {query}", params, **options)
        self.nextset()
        self.nextset()
        return self


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: Any, params: Any) -> str:
        return super().last_executed_query(cursor, sql, params) or sql  # if it was prepared


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    behind_pooler = False
    _last_used = 0.0

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # A pooler makes up the process id that it tells us, since it has many processes to use.
        [process] = self.connection.execute("SELECT pg_backend_pid()").fetchone()
        self.behind_pooler = process != self.connection.info.backend_pid
        self.connection.prepare_threshold = None if self.behind_pooler else 1
        if self.behind_pooler:
            self.connection.execute("BEGIN")  # One that has no transactions says so now.
            self.connection.execute("COMMIT")
            self.connection.cursor_factory = PooledCursor
        else:
            self.connection.execute(f"SET default_transaction_isolation = '{ISOLATION}'")
            if IDLE_TIMEOUT not in self.connection.info.options:  # from the URL's `?options=`
                self.connection.execute(f"SET {IDLE_TIMEOUT} = '{IDLE_LIMIT}'")
        # A cursor that is given the same string again remembers how to convert its values.
        kind: Any = PooledCursor if self.behind_pooler else psycopg.Cursor
        self._cursor_for = lru_cache(maxsize=100)(lambda text: (text, kind(self.connection)))

    def has_own_session(self) -> bool:
        self.ensure_connection()
        return not self.behind_pooler

    def chunked_cursor(self) -> Any:
        return super().chunked_cursor() if self.has_own_session() else self.cursor()

    def fetch(self, text: str, values: Sequence[Any]) -> list[tuple[Any, ...]]:
        """Postgres keeps the plan of a statement that this repeats. It cannot for the ORM's."""
        self.close_if_health_check_failed()
        if self.connection is None:
            self.ensure_connection()
        self._last_used = time.monotonic()
        text, cursor = self._cursor_for(text)
        wrapped = (
            self.make_debug_cursor(cursor) if self.queries_logged else self.make_cursor(cursor)
        )
        wrapped.execute(text, values)
        try:
            return list(cursor.fetchall())
        finally:
            cursor.pgresult.clear()  # which may be large

    def create_cursor(self, name: str | None = None) -> Any:
        self._last_used = time.monotonic()
        return super().create_cursor(name)

    def is_usable(self) -> bool:
        """Ask the server, unless we used it a moment ago and it has not hung up since."""
        if self.connection is None or self.connection.closed:
            return False
        socket = select.poll()
        socket.register(self.connection, select.POLLIN)
        recent = time.monotonic() - self._last_used < TRUSTED_SECONDS
        return (recent and not socket.poll(0)) or super().is_usable()
