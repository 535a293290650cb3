"""Text as rows of cells: what separates its columns, and where its heading ends."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from approvals.governance.lists.cells import EDGES, addresses_in, entries_in, recipients_in
from approvals.governance.uploads import Unreadable

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}  # the likeliest first
LINES = "none"  # no separator: each whole line is one cell, and quotes are kept

ADDRESS = "an email address"
_SHAPES = {
    ADDRESS: re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+"),
    "a number": re.compile(r"[-+(]*\d[-\d ().,/:]*"),
    "a code": re.compile(r"[A-Z]{2}\d\d[A-Z\d ]{10,}|[A-Za-z]{1,8}[-_]?\d{3,}[-\w]*"),
}
_COLUMN_NAME = re.compile(
    r"((full|first|last|approved|allowed|e-?mail)[ _-]?)?"
    r"(e-?mail|name|address|account|payee|recipient|contact|domain|phone|iban|id|value|entr(y|ie)"
    r"|vendor|supplier|host|url|path)(e?s)?([ _-]?(name|number|id))?:?",
    re.IGNORECASE,
)
_TALLEST_HEADING = 10


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def split(text: str, separator: str | None) -> tuple[str, list[Row]]:
    """The separator, detected unless given, and the rows that are not blank."""
    text = re.sub(r"(?m)^```\w*$", "", text)  # remove Markdown code fences
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', text, re.IGNORECASE):  # Excel's hint
        text = text[declared.end() :]
        named = {character: name for name, character in SEPARATORS.items()}.get(declared[1])
        if not (separator := separator or named):
            raise Unreadable(f"Line 1 names the separator {declared[1]!a}, which is not supported.")
    separator = separator or _detect(text)
    return separator, _rows(text, separator)


def heading(rows: list[Row]) -> int:
    """How many rows look like a title or a header. This is a guess, which the admin is shown."""
    top = rows[:_TALLEST_HEADING]
    width = max((len(row.cells) for row in top), default=0)
    usual = [usual_shape(row.cell(column) for row in rows[-200:]) for column in range(width)]
    for index, row in enumerate(top):
        if len(row.cells) > 1 and all(map(_COLUMN_NAME.fullmatch, row.cells)):
            return index + 1
    for index, row in enumerate(top):  # rows above the first address or number are the heading
        if any(kind and shape(row.cell(column)) == kind for column, kind in enumerate(usual)):
            words = [each for each in top[:index] if width == 1 and " " not in each.cells[0]]
            if sum(not _names_a_column(each) for each in words) <= 1:  # else they are data
                return index
            break
    for index, row in enumerate(top):
        if _names_a_column(row):  # either the header, or a title that fills only one cell
            is_title = width > 1 and not any(row.cells[1:])
            return index + 1 + (is_title and any(map(_names_a_column, top[index + 1 :][:1])))
        first, *others = filter(None, row.cells)
        if others or (width == 1 and " " not in first):  # this row is data, so stop looking
            break
    return 0


def shape(cell: str) -> str | None:
    """That of its first entry."""
    entry = next(iter(entries_in(cell)), "")
    return next((name for name, pattern in _SHAPES.items() if pattern.fullmatch(entry)), None)


def usual_shape(cells: Iterable[str]) -> str | None:
    shapes = [shape(cell) for cell in cells if cell]
    for kind, count in Counter(filter(None, shapes)).most_common(1):
        return kind if 3 * count >= len(shapes) else None
    return None


def _names_a_column(row: Row) -> bool:
    return any(_COLUMN_NAME.fullmatch(cell) for cell in row.cells)


def _detect(text: str) -> str:
    if not any(character in text for character in ('"', *SEPARATORS.values())):
        return LINES
    lines = [row.cells[0] for row in _rows(text, LINES)]
    is_one_field = len(lines) == 1 and recipients_in(lines[0])
    if is_one_field or ("<" in text and all(map(addresses_in, lines))):
        return LINES  # as copied from a mail's To field, where a comma may be part of a name
    shares = {}  # for each separator, the fraction of rows that it splits
    for name in SEPARATORS:
        with suppress(Unreadable):
            rows = _rows(text, name)
            shares[name] = sum(len(row.cells) > 1 for row in rows) / (len(rows) or 1)
    if shares and shares[best := max(shares, key=shares.__getitem__)] >= 0.5:
        return best
    commonest = max(SEPARATORS, key=lambda name: text.count(SEPARATORS[name]))
    if commonest not in shares:  # a stray quote broke parsing: the caller will report its line
        return commonest
    quoted = re.search('^ *"', text, re.MULTILINE)
    return min(shares, key=lambda name: (shares[name], name != "comma")) if quoted else LINES


def _rows(text: str, separator: str) -> list[Row]:
    if separator == LINES:
        rows = [Row(number, [line]) for number, line in enumerate(text.split("\n"), 1)]
    else:
        delimiter, rows, line = SEPARATORS[separator], [], 1
        file = io.StringIO(text)
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                rows.append(Row(line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise Unreadable(
                f"Line {line} is not CSV ({error}). Look for a quote that is not closed, or that "
                "has text or a space after it."
            ) from None
    stripped = (Row(row.line, [cell.strip(EDGES) for cell in row.cells]) for row in rows)
    return [row for row in stripped if any(row.cells)]
