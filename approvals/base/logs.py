"""Log lines that name the request that they are about, and hold no secret that we know of.

Django loads this before its apps, so it imports no model.
"""

import json
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime

_request: ContextVar[str | None] = ContextVar("request", default=None)
_REQUEST_ID = re.compile(r"clr_[0-9a-f]{24}")
_SECRET_NAME = re.compile("SECRET|PASSWORD|TOKEN|_KEY$|_HEADERS$|_URLS$")
_SECRET_SHAPE = re.compile(
    r"(?<=clz_)[0-9a-f]{20,}|(?<=/welcome/)[\w-]+|(?<=/welcome%2F)[\w-]+|(?<=[?&]code=)[^&\s]+"
    r"|(?<=://)[^/\s@]*:[^/\s@]+(?=@)"
)
_SHORTEST_SECRET = 8


@contextmanager
def about(request_id: str) -> Iterator[None]:
    token = _request.set(request_id)
    try:
        yield
    finally:
        _request.reset(token)


class Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        values = (value for name, value in os.environ.items() if _SECRET_NAME.search(name))
        words = {word for value in values for word in (value, *re.split(r'[\s",]+', value))}
        self._secrets = sorted((w for w in words if len(w) >= _SHORTEST_SECRET), key=len)[::-1]
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        message = _SECRET_SHAPE.sub("[hidden]", super().format(record))
        for secret in self._secrets:
            message = message.replace(secret, "[hidden]")
        named = _REQUEST_ID.search(message)
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "request": _request.get() or (named[0] if named else None),
            "message": message,
        }
        return json.dumps(line) if self._as_json else " ".join(filter(None, line.values()))
