"""A value as HTML, from its form in `clauz3._types.wire`.

Whatever an agent or a tool wrote is inside an element of the class `value` or `letter`.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from approvals.web.characters import visible
from approvals.web.pages.calls.naming import amount
from records import readable

_LONGEST_IN_LINE = 80  # characters
_MOST_ROWS = 50
_MOST_COLUMNS = 20
_DEEPEST = 4


def html(data: Any, unit: str = "", depth: int = 0) -> SafeString:
    if (number := number_in(data)) is not None:
        return marked(amount(number, unit))
    if data is None or data in ("", [], {}):
        return ours("nothing" if data is None else "empty")
    if isinstance(data, str):
        return letter(visible(data)) if is_long(data) else marked(data)
    if depth < _DEEPEST and isinstance(data, list):
        return _table(data, depth) or joined((html(each, unit, depth + 1) for each in data), ", ")
    if depth < _DEEPEST and (fields := fields_in(data)):
        pairs = ((marked(key), html(each, "", depth + 1)) for key, each in fields.items())
        return format_html(
            '<dl class="fields">{}</dl>', format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs)
        )
    return marked(readable.value(data))


def is_long(data: Any) -> bool:
    """Whether it needs the width of the page."""
    if isinstance(data, str):
        return "\n" in data or len(data) > _LONGEST_IN_LINE
    if isinstance(data, list):
        return len(data) > _MOST_COLUMNS or any(map(is_long, data))
    return bool(fields_in(data))


def number_in(data: Any) -> Decimal | None:
    match data:
        case bool():
            return None
        case int() | float():
            return Decimal(repr(data))
        case {"$decimal": str(digits)}:
            return Decimal(digits)
    return None


def fields_in(data: Any) -> dict[str, Any] | None:
    """Of a row or a plain dict."""
    match data:
        case {"$row": [_, dict(fields)]}:
            return fields
        case dict() if not any(key.startswith("$") for key in data):
            return data
    return None


def is_unknown(data: Any) -> bool:
    return data is None


def marked(text: str) -> SafeString:
    return format_html('<span class="value">{}</span>', visible(text))


def letter(inside: SafeString) -> SafeString:
    return format_html('<div class="letter" dir="auto">{}</div>', inside)


def ours(words: str) -> SafeString:
    return format_html('<span class="muted">{}</span>', words)


def joined(parts: Iterable[str], between: str = "") -> SafeString:
    return format_html_join(between, "{}", ((each,) for each in parts))


def _table(items: list[Any], depth: int) -> SafeString | None:
    """Rows as a table, with all but the first of them folded. None if they are not rows."""
    rows = [fields for each in items if (fields := fields_in(each))]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if len(rows) < len(items) or len(columns) > _MOST_COLUMNS:
        return None

    def line(row: dict[str, Any]) -> SafeString:
        cells = (html(row[key], "", depth + 1) if key in row else "" for key in columns)
        return format_html_join("", "<td>{}</td>", ((each,) for each in cells))

    table = format_html(
        '<div class="grid" tabindex="0"><table><tr>{}</tr>{}</table></div>',
        format_html_join("", "<th>{}</th>", ((marked(key),) for key in columns)),
        format_html_join("", "<tr>{}</tr>", ((line(row),) for row in rows[:_MOST_ROWS])),
    )
    if rest := items[_MOST_ROWS:]:
        table += format_html(
            '<details><summary>{} more</summary><pre class="output">{}</pre></details>',
            f"{len(rest):,}",
            visible("\n".join(map(readable.value, rest))),
        )
    return table
