"""Keep the newest seven backups and one per month; delete thirty of the others at most."""

import posixpath
import re
from datetime import datetime

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import delete_file, list_files

FOLDER = "backups/db"
NAME = re.compile(r"dump-(\d{8})\.json")


@clauz3.guarantee(sheets.only_delete_under("backups/db/"))
@clauz3.guarantee(sheets.deletes_at_most(30))
@clauz3.guarantee(sheets.no_writes())
def main() -> dict:
    backups = []
    for entry in list_files(FOLDER):
        if entry.get("type") == "file" and (m := NAME.fullmatch(entry["name"])):
            backups.append((datetime.strptime(m.group(1), "%Y%m%d"), entry["name"]))
    backups.sort(reverse=True)

    months_kept, doomed = set(), []
    for taken, name in backups[7:]:
        month = (taken.year, taken.month)
        if month in months_kept:
            doomed.append(name)
        months_kept.add(month)

    for name in doomed[-30:]:
        delete_file(posixpath.join(FOLDER, name))
    return {"found": len(backups), "deleted": min(len(doomed), 30)}
