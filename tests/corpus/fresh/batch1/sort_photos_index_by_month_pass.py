"""Task: write one index file per month listing the photos taken in it."""

import re
from collections import defaultdict

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import list_dir, write_file

DATED = re.compile(r"(\d{4})-(\d{2})-\d{2}")


@clauz3.guarantee(files.only_write_under("/photos/index/"))
@clauz3.guarantee(files.deletes_at_most(0))
def main() -> None:
    by_month = defaultdict(list)
    for name in list_dir("/photos"):
        match = DATED.match(name)
        if match:
            by_month[f"{match.group(1)}-{match.group(2)}"].append(name)
    for month, names in by_month.items():
        write_file(f"/photos/index/{month}.txt", "\n".join(sorted(names)))
