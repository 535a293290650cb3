"""Back up reports/q3-final.csv, and then remove the draft, reports/q3-draft.csv."""

import clauz3
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import copy_file, delete_file


@clauz3.guarantee(files.only_under(["reports", "backup"]))
@clauz3.guarantee(files.deletes_at_most(1))
def main() -> None:
    draft, final = (f"reports/q3-{kind}.csv" for kind in ("final", "draft"))
    copy_file(final, "backup/q3-final.csv")
    delete_file(draft)
