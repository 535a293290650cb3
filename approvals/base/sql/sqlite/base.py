"""Django's backend for SQLite, with writers that queue.

A writer that finds SQLite busy sleeps for up to 100 ms before it looks again, however soon the
database is free. So each first waits for a lock on the database's folder, which wakes it at once.
"""

import fcntl
import os
from pathlib import Path

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: int | None = None  # the locked folder, during a transaction

    def _start_transaction_under_autocommit(self) -> None:
        self._turn = os.open(Path(self.settings_dict["NAME"]).parent, os.O_RDONLY)
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _set_autocommit(self, autocommit: bool) -> None:
        """Django calls this after each commit and rollback."""
        self._end_turn()
        super()._set_autocommit(autocommit)  # type: ignore[misc]

    def _close(self) -> None:
        self._end_turn()
        super()._close()  # type: ignore[misc]

    def _end_turn(self) -> None:
        if self._turn is not None:
            fcntl.flock(self._turn, fcntl.LOCK_UN)  # a forked child may have it open too
            os.close(self._turn)
            self._turn = None
