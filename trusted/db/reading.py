"""Runs one SELECT, on a connection that cannot write. Values are always parameters."""

import json
import os
import sqlite3
import time
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from urllib.parse import quote

from clauz3 import ToolError
from clauz3.kinds import Kind, conform

from . import columns, config

TIMEOUT = 20  # seconds, to connect and again for the query


def select(
    table: str, kinds: dict[str, Kind], where: dict[str, Any], limit: int
) -> list[dict[str, Any]]:
    """Nothing can have changed, so every failure is a ToolError."""
    on_sqlite = config.url().startswith("sqlite:")
    run, test = (_on_sqlite, _sqlite_test) if on_sqlite else (_on_postgres, _postgres_test)
    # The names are the operator's, and plain words. Columns name their table, since SQLite
    # reads an unknown "column" on its own as a string.
    source = ".".join(f'"{part}"' for part in table.split("."))
    tests, values = ["1 = 1"], []
    for name, given in where.items():
        if (value := _wanted(table, kinds, name, given)) is None:
            tests.append(f't."{name}" IS NULL')
        else:
            text, parameter = test(f't."{name}"', value)
            tests.append(text)
            values.append(parameter)
    listed = ", ".join(f't."{name}"' for name in kinds)
    order = ", ".join(f't."{name}" NULLS LAST' for name in kinds)
    statement = f"SELECT {listed} FROM {source} t WHERE {' AND '.join(tests)} ORDER BY {order}"
    return [
        {
            name: columns.typed(value, kind, f"{table}.{name}")
            for (name, kind), value in zip(kinds.items(), row, strict=True)
        }
        for row in run(f"{statement} LIMIT {limit:d}", values)
    ]


def _wanted(table: str, kinds: dict[str, Kind], name: str, value: object) -> Any:
    if name not in kinds:
        raise ToolError(f"{table} has no column {name!a}, only {', '.join(kinds)}")
    try:
        return None if value is None else conform(kinds[name], value)
    except TypeError:
        raise ToolError(f"{table}.{name} is a {kinds[name]}, and {value!a} is not") from None


def _sqlite_test(column: str, value: Any) -> tuple[str, Any]:
    """SQLite has no such types, and one value has many spellings, so it compares by meaning."""
    if isinstance(value, datetime):
        return f"julianday({column}) = julianday(?)", value.isoformat()
    if isinstance(value, date):
        return f"{column} = ?", value.isoformat()
    if isinstance(value, Decimal):
        return f"same_decimal({column}, ?)", str(value)
    if isinstance(value, list):
        return f"json({column}) = json(?)", _json(value)
    return f"{column} = ?", value


def _postgres_test(column: str, value: Any) -> tuple[str, Any]:
    if isinstance(value, list):  # the column may be an array of any width, or JSON
        return f"to_jsonb({column}) = %s::jsonb", _json(value)
    return f"{column} = %s", value


def _json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_json, value))}]"
    if isinstance(value, date):
        value = value.isoformat()
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def _same_decimal(held: object, wanted: str) -> bool:
    return held is not None and Decimal(str(held)) == Decimal(wanted)


def _on_sqlite(statement: str, values: list[Any]) -> list[Any]:
    path, deadline = config.url().removeprefix("sqlite:///"), time.monotonic() + TIMEOUT
    try:
        with closing(sqlite3.connect(f"file:{quote(path)}?mode=ro", TIMEOUT, uri=True)) as database:
            database.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            database.create_function("same_decimal", 2, _same_decimal, deterministic=True)
            return database.execute(statement, values).fetchall()
    except (sqlite3.Error, ValueError, OverflowError) as error:
        raise ToolError(f"the query failed: {error}") from error


def _on_postgres(statement: str, values: list[Any]) -> list[Any]:
    import psycopg  # slow to load, and only a run needs it

    password = os.environ.get("CLAUZ3_DB_PASSWORD") or None
    try:
        with psycopg.connect(config.url(), password=password, connect_timeout=TIMEOUT) as database:
            database.read_only = True
            database.execute("SELECT set_config('statement_timeout', %s, true)", [f"{TIMEOUT}s"])
            return database.execute(statement, values).fetchall()
    except (psycopg.Error, ValueError) as error:
        raise ToolError(f"the query failed: {error}") from error
