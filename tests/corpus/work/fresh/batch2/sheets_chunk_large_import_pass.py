"""Cut a large import file into parts of 5,000 characters at most, each with the header line."""

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

MAX_CHARS = 5_000


def pack(header: str, lines: list[str]) -> list[str]:
    parts, current = [], header
    for line in lines:
        if len(header) + len(line) > MAX_CHARS:
            raise ValueError(f"row too long to import: {line[:40]!r}")
        if len(current) + len(line) > MAX_CHARS:
            parts.append(current)
            current = header
        current += line
    if current != header:
        parts.append(current)
    return parts


@clauz3.guarantee(sheets.write_size_at_most(MAX_CHARS))
@clauz3.guarantee(sheets.write_prefix("imports/parts/"))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.never_overwrite())
def main() -> int:
    header, *lines = read_file("imports/products.csv").splitlines(keepends=True)
    parts = pack(header, [line for line in lines if line.strip()])
    for index, content in enumerate(parts, start=1):
        write_file(f"imports/parts/products-{index:03d}.csv", content, overwrite=False)
    return len(parts)
