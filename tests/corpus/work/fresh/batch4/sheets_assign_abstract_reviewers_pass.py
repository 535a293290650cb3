"""Give each submitted abstract two reviewers in rotation, never its own author."""

from collections import deque

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, list_files, share_file

COMMITTEE = ["ana@example.com", "bo@example.com", "chidi@example.com", "dara@example.com"]


@clauz3.guarantee(sheets.only_share_domain("example.com"))
@clauz3.guarantee(sheets.shares_each_once())
@clauz3.guarantee(sheets.only_roles(["commenter"]))
@clauz3.guarantee(sheets.only_append_to(["cfp/assignments.csv"]))
def main() -> dict:
    authors = {
        entry["path"]: entry.get("owner", {}).get("email")
        for entry in list_files("cfp/abstracts")
        if entry.get("type") == "file"
    }
    rota = deque(COMMITTEE)
    assignments = {}
    for path, author in sorted(authors.items()):
        reviewers = [person for person in rota if person != author][:2]
        rota.rotate(-2)
        for reviewer in reviewers:
            share_file(path, reviewer, "commenter")
        append_row("cfp/assignments.csv", [path, *reviewers])
        assignments[path] = reviewers
    return assignments
