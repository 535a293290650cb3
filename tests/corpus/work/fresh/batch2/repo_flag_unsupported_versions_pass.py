"""Label bug reports made against a version that is no longer supported, and close the very old ones."""

import json
import re
from typing import Optional

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, close_issue, list_issues

REPO = "acme/cli"
OLDEST_SUPPORTED = (3, 2)


def reported_version(issue: dict) -> Optional[tuple[int, ...]]:
    found = re.search(r"version\W+v?(\d+(?:\.\d+){1,2})", issue.get("body") or "", re.IGNORECASE)
    return tuple(int(part) for part in found[1].split(".")) if found else None


@clauz3.guarantee(repo.only_labels(["old-version", "end-of-life"]))
@clauz3.guarantee(repo.closes_at_most(5))
@clauz3.guarantee(repo.issue_pages_at_most(1))
def main() -> dict:
    stats = {"labelled": 0, "closed": 0}
    for issue in json.loads(list_issues(REPO, labels=["bug"], per_page=100)):
        version = reported_version(issue)
        if version is None or version >= OLDEST_SUPPORTED:
            continue
        ancient = version[0] < OLDEST_SUPPORTED[0] - 1
        add_labels(REPO, issue["number"], ["end-of-life" if ancient else "old-version"])
        stats["labelled"] += 1
        if ancient and not issue.get("assignee") and stats["closed"] < 5:
            stats["closed"] += 1
            close_issue(REPO, issue["number"], reason="not_planned")
    return stats
