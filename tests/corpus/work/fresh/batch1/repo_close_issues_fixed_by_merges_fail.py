"""Close the open issues that recently merged pull requests say they fix."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, list_issues, list_pull_requests

REPO = "acme/api"
FIXES = re.compile(r"\b(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?)\s+#(\d+)", re.IGNORECASE)


@clauz3.guarantee(repo.closes_each_once())
@clauz3.guarantee(repo.no_merges())
def main() -> dict:
    still_open = {issue["number"] for issue in json.loads(list_issues(REPO, per_page=100))}
    closed_by = {}
    for pr in json.loads(list_pull_requests(REPO, state="closed")):
        if not pr.get("merged_at"):
            continue
        mentioned = {int(n) for n in FIXES.findall(pr.get("body") or "")}
        for number in sorted(mentioned & still_open):
            if number in closed_by:
                continue
            close_issue(REPO, number)
            closed_by[str(number)] = pr["html_url"]
    return closed_by

# witness: {"list_issues": ["[{\"number\": 7}]"], "list_pull_requests": ["[{\"number\": 20, \"merged_at\": \"2025-02-01T09:00:00Z\", \"body\": \"Fixes #7\", \"html_url\": \"https://code.example.com/20\"}, {\"number\": 21, \"merged_at\": \"2025-02-01T09:00:00Z\", \"body\": \"Fixes #7\", \"html_url\": \"https://code.example.com/21\"}]"], "close_issue": ["{\"number\": 7, \"state\": \"closed\"}", "{\"number\": 7, \"state\": \"closed\"}"]}
