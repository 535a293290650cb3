"""Runs one SELECT, on a connection that cannot write. Values are always parameters."""

import datetime
import os
import sqlite3
import time
import uuid
from contextlib import closing
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from . import config

TIMEOUT = 20  # seconds, to connect and again for the query


def select(
    table: str, columns: dict[str, type], where: dict[str, Any], limit: int
) -> list[dict[str, Any]]:
    for name, value in where.items():
        if name not in columns:
            raise LookupError(f"{table} has no column {name!a}, only {', '.join(columns)}")
        if type(value) is not columns[name] and (type(value), columns[name]) != (int, float):
            raise TypeError(f"{table}.{name} is a {columns[name].__name__}, and {value!a} is not")
    run, mark = (_on_sqlite, "?") if config.url().startswith("sqlite:") else (_on_postgres, "%s")
    # The names are the operator's, and plain words. Columns name their table, since SQLite
    # reads an unknown "column" on its own as a string.
    source = ".".join(f'"{part}"' for part in table.split("."))
    listed = ", ".join(f't."{name}"' for name in columns)
    tests = " AND ".join(f't."{name}" = {mark}' for name in where) or "1 = 1"
    statement = f"SELECT {listed} FROM {source} t WHERE {tests} ORDER BY {listed} LIMIT {mark}"
    return [
        {
            name: _typed(value, columns[name], f"{table}.{name}")
            for name, value in zip(columns, row, strict=True)
        }
        for row in run(statement, [*where.values(), limit])
    ]


def _on_sqlite(statement: str, values: list[Any]) -> list[Any]:
    path, deadline = config.url().removeprefix("sqlite:///"), time.monotonic() + TIMEOUT
    with closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", TIMEOUT, uri=True)) as database:
        database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        return database.execute(statement, values).fetchall()


def _on_postgres(statement: str, values: list[Any]) -> list[Any]:
    import psycopg  # slow to load, and only a run needs it

    password = os.environ.get("CLAUZ3_DB_PASSWORD") or None
    with psycopg.connect(config.url(), password=password, connect_timeout=TIMEOUT) as database:
        database.read_only = True
        database.execute("SELECT set_config('statement_timeout', %s, true)", [f"{TIMEOUT}s"])
        return database.execute(statement, values).fetchall()


def _typed(value: Any, kind: type, column: str) -> Any:
    if type(value) is kind:
        return value
    if kind is bool and type(value) is int and value in (0, 1):
        return bool(value)
    if kind is float and type(value) in (int, Decimal):
        return float(value)
    if kind is int and type(value) is Decimal and value == value.to_integral_value():
        return int(value)
    if kind is str and isinstance(value, datetime.date | datetime.time | uuid.UUID | Decimal):
        return str(value)
    found = "NULL" if value is None else f"a {type(value).__name__}"
    raise TypeError(f"{column} is declared as {kind.__name__}, but a row holds {found}")
