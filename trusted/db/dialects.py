"""What differs between Postgres and SQLite. Each runs on a connection that cannot write."""

import json
import os
import sqlite3
import time
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from clauz3 import ToolError
from clauz3.kinds import Kind

from . import columns, config

TIMEOUT = 20  # seconds, to connect and again for the query

Test = tuple[str, list[Any]]  # a condition in SQL, and its parameters


class Postgres:
    def equals(self, column: str, value: Any) -> Test:
        if isinstance(value, list):  # the column may be an array of any width, or JSON
            return f"to_jsonb({column}) = %s::jsonb", [_json(value)]
        return f"{column} = %s", [value]

    def json_equals(self, column: str, path: list[str], value: Any) -> Test:
        part = f"coalesce({column}::jsonb #> %s::text[], 'null')"
        same = [bool(value), int(value)] if value in (0, 1) else [value]
        return f"{part} = ANY(%s::text[]::jsonb[])", [path, [_json(each) for each in same]]

    def ordered(self, column: str, kind: Kind, name: str) -> str:
        # The column may hold these as text, in which 9 comes after 10.
        cast = {"Decimal": "::numeric", "date": "::date"}.get(kind.name, "")
        return column + cast

    def compares(self, key: str, sign: str, value: Any) -> Test:
        return f"{key} {sign} %s", [value]

    def run(self, statement: str, values: list[Any]) -> list[Any]:
        import psycopg  # slow to load, and only a run needs it

        password = os.environ.get("CLAUZ3_DB_PASSWORD") or None
        try:
            with psycopg.connect(config.url(), password=password, connect_timeout=TIMEOUT) as db:
                db.read_only = True
                db.execute("SELECT set_config('statement_timeout', %s, true)", [f"{TIMEOUT}s"])
                return db.execute(statement, values).fetchall()
        except (psycopg.Error, ValueError) as error:
            raise ToolError(f"the query failed: {error}") from error


class Sqlite:
    """It has few types, and one value has many spellings, so Python helps to compare by meaning."""

    def __init__(self) -> None:
        self._kinds: dict[str, Kind] = {}  # of the columns that `_sortable` is asked about
        self._misfit: ToolError | None = None  # SQLite drops the message of a function's error

    def equals(self, column: str, value: Any) -> Test:
        if isinstance(value, datetime):
            return f"julianday({column}) = julianday(?)", [value.isoformat()]
        if isinstance(value, Decimal):
            return f"same_decimal({column}, ?)", [str(value)]
        if isinstance(value, list):
            return f"json({column}) = json(?)", [_json(value)]
        return f"{column} = ?", [_spelt(value)]

    def json_equals(self, column: str, path: list[str], value: Any) -> Test:
        return f"same_json(json({column}), ?, ?)", [_json(path), _json(value)]

    def ordered(self, column: str, kind: Kind, name: str) -> str:
        if kind.name not in ("Decimal", "date", "datetime"):
            return column
        self._kinds[name] = kind
        return f"sortable({column}, '{name}')" + " COLLATE decimal" * (kind.name == "Decimal")

    def compares(self, key: str, sign: str, value: Any) -> Test:
        return f"{key} {sign} ?", [_spelt(value)]

    def run(self, statement: str, values: list[Any]) -> list[Any]:
        path, deadline = config.url().removeprefix("sqlite:///"), time.monotonic() + TIMEOUT
        try:
            with closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", TIMEOUT, uri=True)) as db:
                db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
                db.create_function("same_decimal", 2, _same_decimal, deterministic=True)
                db.create_function("same_json", 3, _same_json, deterministic=True)
                db.create_function("sortable", 2, self._sortable, deterministic=True)
                db.create_collation("decimal", lambda a, b: int(Decimal(a).compare(Decimal(b))))
                return db.execute(statement, values).fetchall()
        except (sqlite3.Error, ValueError, OverflowError) as error:
            raise self._misfit or ToolError(f"the query failed: {error}") from error

    def _sortable(self, held: object, name: str) -> Any:
        """A value that does not fit its column fails the query, and is not quietly left out."""
        try:
            return None if held is None else _spelt(columns.typed(held, self._kinds[name], name))
        except ToolError as error:
            self._misfit = error
            raise


def _spelt(value: Any) -> Any:
    """The one spelling that SQLite compares. A time with no zone counts as UTC."""
    if isinstance(value, datetime):
        in_utc = value if value.tzinfo else value.replace(tzinfo=UTC)
        return (in_utc - datetime.min.replace(tzinfo=UTC)) // timedelta(microseconds=1)
    return str(value) if isinstance(value, date | Decimal) else value


def _json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_json, value))}]"
    if isinstance(value, date):
        value = value.isoformat()
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _same_decimal(held: object, wanted: str) -> bool:
    return held is not None and Decimal(str(held)) == Decimal(wanted)


def _same_json(held: str | None, path: str, wanted: str) -> bool:
    part = json.loads(held or "null")
    for step in json.loads(path):
        if isinstance(part, list):
            part = {str(index): item for index, item in enumerate(part)}
        part = part.get(step) if isinstance(part, dict) else None
    return bool(part == json.loads(wanted))
