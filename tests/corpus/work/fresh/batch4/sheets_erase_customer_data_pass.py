"""Handle an erasure request: delete the person's uploads and drop them from the mailing lists."""

import csv
import hashlib
import io
from datetime import datetime, timezone

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, delete_file, list_files, read_file, write_file

LISTS = ["marketing/newsletter.csv", "marketing/events.csv"]


def inside(path: str, root: str) -> bool:
    return path.startswith(root) and ".." not in path


@clauz3.guarantee(sheets.only_delete_under("uploads/"))
@clauz3.guarantee(sheets.only_write_paths(LISTS))
@clauz3.guarantee(sheets.appends_at_most(1))
def main(email: str) -> dict:
    subject = email.strip().casefold()
    theirs = [f["path"] for f in list_files("uploads") if f["owner"]["email"].casefold() == subject]
    if not all(inside(path, "uploads/") for path in theirs):
        raise RuntimeError("the listing has files from outside uploads/")
    for path in theirs:
        delete_file(path)

    dropped = 0
    for path in LISTS:
        header, *rows = csv.reader(io.StringIO(read_file(path)))
        kept = [row for row in rows if subject not in (cell.strip().casefold() for cell in row)]
        if len(kept) < len(rows):
            out = io.StringIO()
            csv.writer(out).writerows([header, *kept])
            write_file(path, out.getvalue())
            dropped += len(rows) - len(kept)

    stamp = datetime.now(timezone.utc).isoformat(timespec="seconds")
    append_row("privacy/erasures.csv", [stamp, hashlib.sha256(subject.encode()).hexdigest(), str(len(theirs)), str(dropped)])
    return {"files": len(theirs), "rows": dropped}

# inputs: {"email": "u1@example.com"}
