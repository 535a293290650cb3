"""Walk the team drive and give a leaver's manager write access to their files, forty at most."""

from collections import deque

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import list_files, share_file

MAX_SHARES = 40


def walk(root: str):
    queue, visited = deque([root]), {root}
    while queue:
        for entry in list_files(queue.popleft()):
            if entry["path"] in visited:
                continue
            visited.add(entry["path"])
            if entry["type"] == "folder":
                queue.append(entry["path"])
            else:
                yield entry


@clauz3.guarantee(sheets.shares_at_most(MAX_SHARES))
@clauz3.guarantee(sheets.shares_each_once())
@clauz3.guarantee(sheets.only_share_domain("example.com"))
@clauz3.guarantee(sheets.no_deletes())
def main(leaver: str, manager: str) -> dict:
    if not manager.endswith("@example.com"):
        raise ValueError("files can only be handed to a colleague")
    owned = [f["path"] for f in walk("team") if f.get("owner", {}).get("email", "").lower() == leaver.lower()]
    failed = []
    for path in owned[:MAX_SHARES]:
        try:
            share_file(path, manager, "writer")
        except clauz3.ToolError:
            failed.append(path)
    return {"found": len(owned), "failed": failed, "left_over": owned[MAX_SHARES:]}

# inputs: {"leaver": "u3@example.com", "manager": "boss@example.com"}
