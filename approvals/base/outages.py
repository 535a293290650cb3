"""Tells an outage, which passes once the database or the key is back, from a fault in our code."""

import sqlite3
from collections.abc import Iterator
from datetime import datetime

from django import db
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from approvals.base.signing import signing_key

_FULL = "The disk of the service's database is full."
_READ_ONLY = "The service's database is read-only."
_AWAY = "The service's database is not available."
_NO_KEY = "The service cannot read its signing key."

_SQLITE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    **dict.fromkeys((sqlite3.SQLITE_BUSY, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN), _AWAY),
}
_POSTGRES = {  # by SQLSTATE, or by its first two characters
    "53100": _FULL,
    "25006": _READ_ONLY,
    "25P03": _AWAY,  # it ended a transaction that was idle for too long
    # The connection, a lack of resources, a shutdown or a cancelled statement, and failed I/O.
    **dict.fromkeys(("08", "53", "57", "58"), _AWAY),
}
_last_full: datetime | None = None


def notice(error: BaseException | None) -> str | None:
    """The outage behind this error, as a sentence, or None if it is some other fault.

    After an outage of the database this thread connects afresh, since its session may be dead, or
    stay read-only when the database no longer is.
    """
    global _last_full
    for each in _chain(error):
        if isinstance(each, ImproperlyConfigured):  # all else that raises it does so at the start
            return _NO_KEY
        if isinstance(each, db.Error) and (cause := _of_database(each)):
            if cause == _FULL:
                _last_full = timezone.now()
            db.connection.close()
            return cause
    return None


def was_full_since(moment: datetime) -> bool:
    """Whether this process has found the database's disk full since then."""
    return _last_full is not None and _last_full > moment


def key_is_usable() -> bool:
    try:
        signing_key()
    except (ImproperlyConfigured, OSError):
        return False
    return True


def _of_database(error: db.Error) -> str | None:
    drivers = error.__cause__
    if code := getattr(drivers, "sqlite_errorcode", None):
        return _SQLITE.get(code & 0xFF)  # the higher bits only add detail
    if state := getattr(drivers, "sqlstate", None):
        return _POSTGRES.get(state) or _POSTGRES.get(state[:2])
    # With no code, the server said nothing: the connection could not be made, or was lost.
    return _AWAY if isinstance(error, db.OperationalError | db.InterfaceError) else None


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """A rollback that fails in its turn, or Django's sessions, can hide the first error."""
    while error:
        yield error
        error = error.__context__
