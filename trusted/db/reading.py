"""Builds one SELECT, and types its rows. A program's values are always parameters."""

from collections.abc import Iterator
from typing import Any

from clauz3 import ToolError
from clauz3.kinds import Kind, conform

from . import columns, config
from .dialects import Postgres, Sqlite, Test

COMPARISONS = ("<", "<=", ">", ">=")


def select(
    table: str,
    kinds: dict[str, Kind],
    where: dict[str, Any],
    ranges: dict[str, dict[str, Any]],
    order_by: list[str],
    limit: int,
    offset: int,
) -> tuple[list[dict[str, Any]], bool]:
    """The rows, and whether more match. Nothing can have changed, so a failure is a ToolError."""
    query = _Query(table, kinds)
    tests = [*query.equalities(where), *query.comparisons(ranges)]
    source = ".".join(f'"{part}"' for part in table.split("."))
    listed = [query.selected(name) for name in kinds]
    # Sorting by every column as well gives each row one place, so that pages do not overlap.
    order = [*map(query.sort_key, order_by), *listed]
    statement = (
        f"SELECT {', '.join(listed)} FROM {source} t"
        f" WHERE {' AND '.join(text for text, _ in tests) or '1 = 1'}"
        f" ORDER BY {', '.join(f'{key} NULLS LAST' for key in order)}"
        f" LIMIT {limit + 1:d} OFFSET {min(offset, 2**62):d}"
    )
    found = query.dialect.run(statement, [value for _, values in tests for value in values])
    rows = [
        {
            name: columns.typed(value, kind, f"{table}.{name}")
            for (name, kind), value in zip(kinds.items(), row, strict=True)
        }
        for row in found[:limit]
    ]
    return rows, len(found) > limit


class _Query:
    """The parts of a statement. Only the operator's names, which are plain words, become SQL."""

    def __init__(self, table: str, kinds: dict[str, Kind]) -> None:
        self.table, self.kinds = table, kinds
        self.dialect = Sqlite() if config.url().startswith("sqlite:") else Postgres()

    def selected(self, name: str) -> str:
        """JSON is read as text, since Postgres cannot sort its `json` type."""
        column = self._column(name)
        return f"CAST({column} AS TEXT)" if columns.is_json(self.kinds[name]) else column

    def equalities(self, where: dict[str, Any]) -> Iterator[Test]:
        for key, given in where.items():
            name, *path = key.split(".")
            column = self._column(name)
            if columns.is_json(self.kinds[name]):
                yield self.dialect.json_equals(column, path, self._json_value(key, given))
            elif path:
                raise ToolError(f"{key!a} looks inside {self.table}.{name}, which is not JSON")
            elif given is None:
                yield f"{column} IS NULL", []
            elif any(map(columns.is_json, self.kinds[name].parts())):
                raise ToolError(f"to search {self.table}.{name}, declare it as json")
            else:
                yield self.dialect.equals(column, self._value(name, self.kinds[name], given))

    def comparisons(self, ranges: dict[str, dict[str, Any]]) -> Iterator[Test]:
        for name, bounds in ranges.items():
            key, kind = self._ordered(name), columns.without_none(self.kinds[name])
            for sign, given in bounds.items():
                if sign not in COMPARISONS:
                    raise ToolError(f"a range has {', '.join(COMPARISONS)}, and not {sign!a}")
                yield self.dialect.compares(key, sign, self._value(name, kind, given))

    def sort_key(self, written: str) -> str:
        return self._ordered(written.removeprefix("-")) + " DESC" * written.startswith("-")

    def _ordered(self, name: str) -> str:
        if name.partition(".")[0] in self.kinds and "." in name:
            raise ToolError(f"only `where` can look inside a column, as {name!a} does")
        column, kind = self._column(name), columns.without_none(self.kinds[name])
        if kind.name == "list" or columns.is_json(kind):
            raise ToolError(f"{self.table}.{name} is a {kind}, which has no order")
        return self.dialect.ordered(column, kind, f"{self.table}.{name}")

    def _column(self, name: str) -> str:
        if name not in self.kinds:
            raise ToolError(f"{self.table} has no column {name!a}, only {', '.join(self.kinds)}")
        # With its table, since SQLite reads an unknown "column" on its own as a string.
        return f't."{name}"'

    def _value(self, name: str, kind: Kind, given: object) -> Any:
        try:
            return conform(kind, given)
        except TypeError:
            raise ToolError(f"{self.table}.{name} is a {kind}, and {given!a} is not") from None

    def _json_value(self, key: str, given: object) -> object:
        """Values that are equal in Python must find the same rows, or `only_where` would not hold.

        So True finds 1 as well, and a list or a dict, which could hold either, is refused.
        """
        if given is not None and not isinstance(given, str | int | float):
            wanted = "text, a number, a bool or None"
            raise ToolError(f"a part of a JSON column, such as {key!a}, is compared with {wanted}")
        return int(given) if isinstance(given, float) and given.is_integer() else given
