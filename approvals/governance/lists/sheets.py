"""Reads list entries from pasted or uploaded text. Entries grant access, so guesses are shown."""

import re
from collections import Counter
from dataclasses import dataclass, field

from approvals.governance.lists import tables
from approvals.governance.lists.tables import Row
from approvals.governance.uploads import Unreadable

EVERY_COLUMN = 0  # real columns are numbered from 1
LONGEST_ENTRY = 500
MOST_COLUMNS = 200

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass
class Sheet:
    separator: str
    heading: list[Row]  # the title and the header, which are left out
    first: Row | None  # the first row after the heading
    columns: dict[int, str]  # a label for each non-empty column, by number
    entries: list[str] | None = None  # None until one of several columns is chosen
    skipped: list[tuple[int, str]] = field(default_factory=list)  # (line number, reason)
    doubts: list[str] = field(default_factory=list)


def read(
    text: str, separator: str | None = None, start: int | None = None, column: int | None = None
) -> Sheet:
    """Arguments left as None are detected. `start` is the line on which the entries begin."""
    separator, rows = tables.split(text, separator)
    if any(len(row.cells) > MOST_COLUMNS for row in rows):
        raise Unreadable(f"A line has more than {MOST_COLUMNS} columns. Put one entry on a line.")
    height = tables.heading(rows) if start is None else sum(row.line < start for row in rows)
    heading, body = rows[:height], rows[height:]
    sheet = Sheet(separator, heading, body[0] if body else None, _columns(heading, body))
    if len(sheet.columns) <= 1 or column == EVERY_COLUMN:
        _take(sheet, body, list(sheet.columns))
    elif column in sheet.columns:
        _refuse_shifted(heading, body)
        _take(sheet, body, [column])
    return sheet


def _columns(heading: list[Row], body: list[Row]) -> dict[int, str]:
    examples = {n: cell for row in reversed(body) for n, cell in enumerate(row.cells, 1) if cell}
    names = dict(enumerate(heading[-1].cells, 1)) if heading else {}
    return {
        n: ": ".join(part[:40] for part in (names.get(n), examples[n]) if part)
        for n in sorted(examples)
    }


def _refuse_shifted(heading: list[Row], body: list[Row]) -> None:
    """Refuse a row with extra cells: an unquoted separator has probably shifted its columns."""
    [(usual, _)] = Counter(len(row.cells) for row in body).most_common(1)
    width = max([usual, *(len(row.cells) for row in heading[-1:])])
    for row in body:
        if any(row.cells[width:]):
            raise Unreadable(
                f"Line {row.line} has {len(row.cells)} columns, and the others have {width}. "
                "Put quotes around a cell that holds the separator."
            )


def _take(sheet: Sheet, body: list[Row], columns: list[int]) -> None:
    lines: dict[str, int] = {}
    for row in body:
        cells = [cell for column in columns if (cell := row.cell(column - 1))]
        if not cells:
            sheet.skipped.append((row.line, "has nothing in this column"))
        for cell in cells:
            if len(cell) > LONGEST_ENTRY:
                raise Unreadable(f"Line {row.line} has an entry over {LONGEST_ENTRY} characters.")
            if "\n" in cell:
                raise Unreadable(f"Line {row.line} has an entry with a line break inside quotes.")
            if cell in lines:
                sheet.skipped.append((row.line, f"repeats line {lines[cell]}"))
            lines.setdefault(cell, row.line)
    sheet.entries, sheet.doubts = list(lines), _doubts(lines)


def _doubts(lines: dict[str, int]) -> list[str]:
    """Warnings about entries that look like mistakes. The entries are still kept."""
    usual = tables.usual_shape(lines)
    found: dict[str, list[str]] = {}
    for entry in lines:
        if _ROUNDED.fullmatch(entry):
            doubt = "looks like a number that a spreadsheet has rounded"
        elif not entry.isprintable():
            doubt = "holds a character that cannot be seen"
        elif usual and tables.shape(entry) != usual:
            doubt = f"does not look like {usual}, as others do"
        elif not usual and re.search("[,;]", entry):
            doubt = "holds a comma or a semicolon, and is kept as one entry"
        else:
            continue
        found.setdefault(doubt, []).append(entry)
    return [
        f'Line {lines[first]}, "{first}", {doubt}.' + (f" {len(more):,} more too." if more else "")
        for doubt, (first, *more) in found.items()
    ]
