"""Django's backend for Postgres, with fewer round trips and less planning."""

import select
import time
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations

TRUSTED_SECONDS = 1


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
        # A cursor that is given the same string again remembers how to convert its values.
        self._cursor_for = lru_cache(maxsize=100)(partial(_with_cursor, self.connection))
        self.connection.prepare_threshold = None if self.behind_pooler else 1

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


def _with_cursor(connection: Any, text: str) -> tuple[str, Any]:
    return text, psycopg.Cursor(connection)
