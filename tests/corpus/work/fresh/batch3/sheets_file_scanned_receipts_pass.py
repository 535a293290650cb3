"""Move receipt records from the inbox into a folder for their year and month."""

import json
import re
from datetime import date

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import delete_file, list_files, read_file, write_file

INBOX = "receipts/inbox/"
SAFE_NAME = re.compile(r"[A-Za-z0-9_-]+\.json")


@clauz3.guarantee(sheets.only_delete_under(INBOX))
@clauz3.guarantee(sheets.only_write_under("receipts/filed/"))
@clauz3.guarantee(sheets.never_overwrite())
@clauz3.guarantee(sheets.deletes_at_most(50))
def main() -> dict:
    names = [f["name"] for f in list_files(INBOX) if f["type"] == "file" and SAFE_NAME.fullmatch(f["name"])]
    moved, left = [], {}
    for name in names[:50]:
        try:
            content = read_file(INBOX + name)
            paid = date.fromisoformat(json.loads(content)["paid_on"])
            write_file(f"receipts/filed/{paid.year}/{paid.month:02d}/{name}", content, overwrite=False)
        except (clauz3.ToolError, KeyError, ValueError) as err:
            left[name] = str(err)
        else:
            delete_file(INBOX + name)
            moved.append(name)
    return {"moved": moved, "left": left}
