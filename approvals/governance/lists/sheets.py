"""Reads list entries from pasted or uploaded text. Entries grant access, so guesses are shown."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from textwrap import shorten

from approvals.governance.lists import cells, tables
from approvals.governance.lists.tables import Row
from approvals.governance.uploads import Unreadable

EVERY_COLUMN, ADDRESS_COLUMNS = 0, -1  # real columns are numbered from 1
LONGEST_ENTRY = 500
MOST_COLUMNS = 200

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")


@dataclass
class Sheet:
    separator: str
    heading: list[Row]  # the title and the header, which are left out
    first: Row | None  # the first row after the heading
    columns: dict[int, str]  # a label for each non-empty column, by number
    address_columns: list[int]
    entries: list[str] | None = None  # None until one of several columns is chosen
    skipped: list[tuple[int, str]] = field(default_factory=list)  # (line number, reason)
    doubts: list[str] = field(default_factory=list)


def read(
    text: str,
    separator: str | None = None,
    start: int | None = None,
    column: int | None = None,
    saved: Collection[str] = (),
) -> Sheet:
    """Arguments left as None are detected. `start` is the line on which the entries begin.

    A line that is one of the `saved` entries stays as it is, and only the others are read.
    """
    lines = dict(enumerate(text.split("\n"), 1))
    kept = {n: line for n, line in lines.items() if line in saved and n >= (start or 1)}
    whole_lines = separator == tables.LINES
    new = "\n".join("" if n in kept else line for n, line in lines.items())
    separator, rows = tables.split(new, separator)
    if any(len(row.cells) > MOST_COLUMNS for row in rows):
        raise Unreadable(f"A line has more than {MOST_COLUMNS} columns. Put one entry on a line.")
    if kept and all(len(row.cells) == 1 for row in rows):
        start = start or 1  # a word added to a list is no header
    height = tables.heading(rows) if start is None else sum(row.line < start for row in rows)
    heading, body = rows[:height], rows[height:]
    columns = _columns(heading, body)
    first = body[0] if body and not kept else None
    sheet = Sheet(separator, heading, first, columns, _address_columns(body, columns))
    if len(columns) <= 1 or column == EVERY_COLUMN:
        chosen = list(columns)
    elif column in columns or (column == ADDRESS_COLUMNS and sheet.address_columns):
        _refuse_shifted(heading, body)
        chosen = [column] if column in columns else sheet.address_columns
    else:
        return sheet
    found = {n: [line] for n, line in kept.items()} | _entries(sheet, body, chosen, whole_lines)
    _take(sheet, dict(sorted(found.items())))
    return sheet


def read_line(line: str) -> list[str]:
    """For a form that has no preview. What a preview would ask about is refused."""
    sheet = read(line, start=1)
    has_a_name = cells.recipients_in(line.strip()) != cells.addresses_in(line.strip())
    if sheet.entries is None or has_a_name:
        raise Unreadable(
            f"“{line.strip()[:80]}” could be one entry or several. Put each on a line of its own, "
            "or put double quotes around it."
        )
    if hidden := [each for each in sheet.entries if not each.isprintable()]:
        raise Unreadable(f"{hidden[0]!a} holds a character that cannot be seen. Type it again.")
    return sheet.entries


def _address_columns(body: list[Row], columns: Collection[int]) -> list[int]:
    def usual(column: int) -> str | None:
        return tables.usual_shape(row.cell(column - 1) for row in body)

    return [each for each in columns if usual(each) == tables.ADDRESS] if len(columns) > 1 else []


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


def _entries(
    sheet: Sheet, body: list[Row], columns: list[int], whole_lines: bool
) -> dict[int, list[str]]:
    """Those of each line. The sheet gets a note of the cells that were not taken as they stand."""
    found: dict[int, list[str]] = {row.line: [] for row in body}
    notes = []
    for row in body:
        for cell in filter(None, (row.cell(column - 1) for column in columns)):
            entries = [cell] if whole_lines else cells.entries_in(cell)
            found[row.line] += entries
            if entries != [cell]:
                taken = shorten(" and ".join(entries), 200, placeholder=" …")
                notes.append(f'Line {row.line}, "{cell[:200]}", is read as {taken}.')
    sheet.doubts += [notes[0] + _and_more(len(notes) - 1)] if notes else []
    return found


def _take(sheet: Sheet, found: dict[int, list[str]]) -> None:
    lines: dict[str, int] = {}
    for line, entries in found.items():
        if not entries:
            sheet.skipped.append((line, "has nothing in this column"))
        for entry in entries:
            if len(entry) > LONGEST_ENTRY:
                raise Unreadable(f"Line {line} has an entry over {LONGEST_ENTRY} characters.")
            if "\n" in entry:
                raise Unreadable(f"Line {line} has an entry with a line break inside quotes.")
            if entry in lines:
                sheet.skipped.append((line, f"repeats line {lines[entry]}"))
            lines.setdefault(entry, line)
    sheet.entries = list(lines)
    sheet.doubts += _doubts(lines)


def _and_more(count: int) -> str:
    return f" {count:,} more too." if count else ""


def _doubts(lines: dict[str, int]) -> list[str]:
    """Warnings about entries that look like mistakes. The entries are still kept."""
    usual = tables.usual_shape(lines)
    found: dict[str, list[str]] = {}
    for entry in lines:
        if _ROUNDED.fullmatch(entry):
            doubt = "looks like a number that a spreadsheet has rounded"
        elif not entry.isprintable():
            doubt = "holds a character that cannot be seen"
        elif cells.addresses_in(entry) not in ([], [entry]):
            doubt = "is not one bare address, so no recipient will match it"
        elif usual and tables.shape(entry) != usual:
            doubt = f"does not look like {usual}, as others do"
        elif not usual and re.search("[,;]", entry):
            doubt = "holds a comma or a semicolon, and is kept as one entry"
        else:
            continue
        found.setdefault(doubt, []).append(entry)
    return [
        f'Line {lines[first]}, "{first}", {doubt}.' + _and_more(len(more))
        for doubt, (first, *more) in found.items()
    ]
