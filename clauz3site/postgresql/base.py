"""Django's backend for Postgres, less the round trip with which each request and task begins."""

import select
import time
from typing import Any

from django.db.backends.postgresql import base

TRUSTED_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    _last_used = 0.0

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
