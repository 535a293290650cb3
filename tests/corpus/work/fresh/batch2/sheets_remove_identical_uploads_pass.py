"""Find uploads with identical content, keep the oldest copy, and log each one removed."""

import hashlib

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, delete_file, list_files, read_file

ROOT = "uploads/"
LOG = "admin/removed-duplicates.csv"


def inside_root(path) -> bool:
    return isinstance(path, str) and path.startswith(ROOT) and ".." not in path


@clauz3.guarantee(sheets.only_delete_under(ROOT))
@clauz3.guarantee(sheets.only_read_under(ROOT))
@clauz3.guarantee(sheets.reads_at_most(50))
@clauz3.guarantee(sheets.only_append_to([LOG]))
def main() -> int:
    files = [f for f in list_files("uploads") if f.get("type") == "file" and inside_root(f.get("path"))]
    files.sort(key=lambda f: f["modified"])
    first_with, freed = {}, 0
    for entry in files[:50]:
        digest = hashlib.sha256(read_file(entry["path"]).encode("utf-8")).hexdigest()
        original = first_with.setdefault(digest, entry["path"])
        if original != entry["path"]:
            delete_file(entry["path"])
            append_row(LOG, [entry["path"], original, digest[:12]])
            freed += entry.get("size", 0)
    return freed
