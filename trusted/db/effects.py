"""What a program can do with the database."""

from typing import Literal, TypeVar

import clauz3

from . import config, reading
from .tables import TABLES

T = TypeVar("T", bound=clauz3.Row)
MOST_ROWS = 10_000
_DECLARED = tuple(TABLES)


@clauz3.settings
def current() -> clauz3.Settings:
    return clauz3.Settings({"url": config.url(), "tables": config.tables()}, "It only reads.")


# Keep every read in this one tool, and let no argument widen `where` or `limit`. Stored rules
# and budgets name the tool, and the contracts read those two arguments alone.
@clauz3.requires(lambda schema, limit, where: schema in _DECLARED and 0 <= limit <= MOST_ROWS)
@clauz3.requires(lambda offset: offset >= 0)
@clauz3.ensures(lambda schema, limit, where, result: len(result) <= limit)
@clauz3.trusted(read_only=True, local=True)
@clauz3.shown(
    "Read a table",
    labels={
        "schema": "Table",
        "where": "Where",
        "ranges": "Within",
        "order_by": "Sorted by",
        "limit": "Most rows",
        "offset": "Rows skipped",
        "if_more": "If more match",
    },
)
def query(
    schema: type[T],
    limit: int,
    where: dict[str, object] | None = None,
    ranges: dict[str, dict[str, object]] | None = None,
    order_by: list[str] | None = None,
    offset: int = 0,
    if_more: Literal["warn", "raise", "ignore"] = "warn",
) -> list[T]:
    """Read rows from a table.

    `schema` is a class from tools.db.trusted.tables. It gives up to `limit` rows whose columns
    equal those in `where`. None there matches NULL, and "meta.plan" looks inside a JSON column.
    `ranges` narrows them further, with <, <=, > and >=: {"due": {">=": first, "<": last}}.
    Filter here and not in Python, or the limit is spent on rows that you do not want.

    Rows are sorted by `order_by`, where "-total" is descending, and then by all their columns.
    To page, raise `offset` by `limit` until an answer is shorter than `limit`.
    If more rows match and no later page reads on, the run's outcome warns of it.
    if_more="raise" raises ToolError instead, and "ignore" is for when the first rows are enough.
    """
    table, filters = TABLES[schema], (where or {}, ranges or {}, order_by or [])
    rows, more = reading.select(table, schema.__kinds__, *filters, limit, offset)
    warnings, reading_of = clauz3.run_warnings(), (__name__, table, repr(filters))
    cut = f"More rows of {table} match than the first {offset + limit:,}"
    if more and if_more == "raise":
        raise clauz3.ToolError(f"{cut}: narrow the query, or page with `offset`")
    warnings.pop((reading_of, offset), None)  # an earlier page was cut just here
    if more and if_more == "warn":
        warnings[reading_of, offset + limit] = f"{cut}, and the query's limit left them out."
    return [schema(**row) for row in rows]
