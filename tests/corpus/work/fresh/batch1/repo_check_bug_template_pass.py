"""Ask reporters to fill in the sections of the bug template that they left empty."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, create_comment, list_issues

REPO = "acme/app"
REQUIRED = ("Steps to reproduce", "Expected behaviour", "Version")


def sections(body: str) -> dict:
    _, *parts = re.split(r"^#{2,3}\s*(.+?)\s*$", body, flags=re.MULTILINE)
    return {heading.lower(): text.strip() for heading, text in zip(parts[::2], parts[1::2])}


@clauz3.guarantee(repo.comment_length_at_most(300))
@clauz3.guarantee(repo.comments_at_most(10))
@clauz3.guarantee(repo.only_labels(["needs-info"]))
@clauz3.guarantee(repo.no_closes())
def main() -> list:
    asked = []
    for issue in json.loads(list_issues(REPO, labels=["bug"])):
        if "needs-info" in {label["name"] for label in issue["labels"]}:
            continue
        found = sections(issue.get("body") or "")
        missing = [name for name in REQUIRED if found.get(name.lower(), "") in ("", "_No response_")]
        if not missing:
            continue
        checklist = "\n".join(f"- [ ] {name}" for name in missing)
        create_comment(REPO, issue["number"], f"Thanks for the report! Could you fill in these sections?\n\n{checklist}")
        add_labels(REPO, issue["number"], ["needs-info"])
        asked.append(issue["number"])
        if len(asked) == 10:
            break
    return asked
