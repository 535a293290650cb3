"""What a program can do with the database."""

from typing import TypeVar

import clauz3

from . import config, reading
from .tables import TABLES

T = TypeVar("T", bound=clauz3.Row)
MOST_ROWS = 10_000
_DECLARED = tuple(TABLES)


@clauz3.settings
def current() -> clauz3.Settings:
    return clauz3.Settings({"url": config.url(), "tables": config.tables()}, "It only reads.")


@clauz3.requires(lambda schema, limit, where: schema in _DECLARED and 0 <= limit <= MOST_ROWS)
@clauz3.ensures(lambda schema, limit, where, result: len(result) <= limit)
@clauz3.trusted(read_only=True)
def query(schema: type[T], limit: int, where: dict[str, object] | None = None) -> list[T]:
    """Read rows from a table.

    `schema` is a class from tools.db.trusted.tables. It gives the first `limit` rows whose
    columns equal those in `where`, sorted by their columns. None in `where` matches NULL.
    """
    rows = reading.select(TABLES[schema], schema.__kinds__, where or {}, limit)
    return [schema(**row) for row in rows]
