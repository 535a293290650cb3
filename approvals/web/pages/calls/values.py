"""A value as HTML, from its form in `clauz3._types.wire`, or an outline from `prover.check.steps`.

Whatever an agent or a tool wrote is inside an element of the class `value` or `letter`.
"""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from approvals.web.characters import visible
from approvals.web.pages.calls.naming import amount, naming
from records import readable

_LONGEST_IN_LINE = 80  # characters
_MOST_ROWS = 50
_MOST_COLUMNS = 20
_DEEPEST = 4
_GAPS = {"text": "some text", "number": "a number", "date": "a date", "value": "a value"}


def html(data: Any, unit: str = "", depth: int = 0) -> SafeString:
    if (number := number_in(data)) is not None:
        return marked(amount(number, unit))
    if data is None or data in ("", [], {}):
        return ours("nothing" if data is None else "empty")
    if isinstance(data, str):
        return letter(visible(data)) if is_long(data) else marked(data)
    match data:
        case {"$pieces": _}:
            inside = _piece(data)
            return letter(inside) if is_long(data) else _value(inside)
        case {"$either": options}:
            return joined((html(each, unit, depth) for each in options), " or ")
        case {"$answer": _} | {"$gap": _}:
            return _piece(data)
    if is_unknown(data):
        depth = 0  # so that no gap is shown as JSON
    if depth < _DEEPEST and isinstance(data, list):
        return _table(data, depth) or joined((html(each, unit, depth + 1) for each in data), ", ")
    if depth < _DEEPEST and (fields := fields_in(data)):
        pairs = ((marked(key), html(each, "", depth + 1)) for key, each in fields.items())
        return format_html(
            '<dl class="fields">{}</dl>', format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs)
        )
    return marked(readable.value(data))


def in_line(data: Any, unit: str = "") -> SafeString:
    """As `html`, with a dict on the same line."""
    if not (fields := fields_in(data)):
        return html(data, unit)
    pairs = (joined([marked(key), html(each)], " is ") for key, each in fields.items())
    return joined(pairs, " and ")


def as_letter(data: Any) -> SafeString | None:
    """None if it is not text."""
    is_text = isinstance(data, str) or (isinstance(data, dict) and "$pieces" in data)
    return letter(_piece(data)) if data and is_text else None


def is_long(data: Any) -> bool:
    """Whether it needs the width of the page."""
    if isinstance(data, str):
        return "\n" in data or len(data) > _LONGEST_IN_LINE
    if isinstance(data, dict) and "$pieces" in data:
        return is_long("".join(each if isinstance(each, str) else "" for each in data["$pieces"]))
    if isinstance(data, list):
        return len(data) > _MOST_COLUMNS or any(isinstance(e, list) or is_long(e) for e in data)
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
    """Whether any of it is left until the run."""
    return has_key(data, {"$gap", "$answer", "$either", "$pieces"})


def has_gap(data: Any) -> bool:
    """As `is_unknown`, but a choice among known values is no gap."""
    return has_key(data, {"$gap", "$answer"})


def has_key(data: Any, keys: set[str]) -> bool:
    waiting = [data]  # not recursion, since an answer can nest to any depth
    while waiting:
        if isinstance(each := waiting.pop(), dict) and not keys.isdisjoint(each):
            return True
        if isinstance(each, dict | list):
            waiting += each.values() if isinstance(each, dict) else each
    return False


def marked(text: str) -> SafeString:
    return _value(visible(text))


def letter(inside: SafeString) -> SafeString:
    return format_html('<div class="letter" dir="auto">{}</div>', inside)


def ours(words: str) -> SafeString:
    return format_html('<span class="muted">{}</span>', words)


def joined(parts: Iterable[str], between: str = "") -> SafeString:
    return format_html_join(between, "{}", ((each,) for each in parts))


def _value(inside: SafeString) -> SafeString:
    return format_html('<span class="value">{}</span>', inside)


def _piece(data: Any) -> SafeString:
    """Within a text. A gap is drawn in a way that no text can copy."""
    match data:
        case str():
            return visible(data)
        case {"$pieces": pieces}:
            return joined(map(_piece, pieces))
        case {"$either": ["", part] | [part, ""]}:
            opening = format_html('<span class="gap">{}</span>', "sometimes:")
            return format_html('{}<span class="optional">{}</span>', opening, _piece(part))
        case {"$either": options}:
            words = joined((_option(each) for each in options), " or ")
        case {"$gap": _} | {"$answer": _}:
            words = _option(data)
        case _:
            return visible(readable.value(data))
    return format_html('<span class="gap">{}</span>', words)


def _option(data: Any) -> SafeString:
    match data:
        case {"$gap": kind, "from": sources}:
            return format_html("{} made from {}", _GAPS[kind], sources)
        case {"$gap": kind}:
            return joined([_GAPS[kind]])
        case {"$answer": {"rows": rows, "field": field}}:
            return format_html("{} from {}", field, rows)
        case {"$answer": place}:
            source = f"“{naming(place['tool']).title}”"
            about = joined([" (", html(place["about"]), ")"]) if place["about"] is not None else ""
            opening = {"whole": "the answer of", "count": "the count from", "item": "an item from"}
            if "field" in place:
                return format_html("{} from {}{}", marked(place["field"]), source, about)
            return format_html("{} {}{}", opening[place["part"]], source, about)
        case str() | {"$pieces": _} if data:
            return _value(_piece(data))
    return html(data)


def _table(items: list[Any], depth: int) -> SafeString | None:
    """Rows as a table, with all but the first of them folded. None if they are not rows."""
    rows = [fields for each in items if (fields := fields_in(each))]
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if len(rows) < len(items) or len(columns) > _MOST_COLUMNS or is_unknown(items[_MOST_ROWS:]):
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
