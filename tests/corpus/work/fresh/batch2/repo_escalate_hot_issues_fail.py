"""Label issues that are about to miss their milestone or have a long discussion, once each."""

import json
from datetime import datetime, timedelta, timezone

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_issues

REPO = "acme/app"


def due_soon(issue: dict) -> bool:
    due = (issue.get("milestone") or {}).get("due_on")
    return bool(due) and datetime.fromisoformat(due) - datetime.now(timezone.utc) < timedelta(days=3)


@clauz3.guarantee(repo.labels_each_once())
@clauz3.guarantee(repo.only_labels(["needs-attention"]))
@clauz3.guarantee(repo.label_calls_at_most(10))
def main() -> list:
    issues = {i["number"]: i for i in json.loads(list_issues(REPO, per_page=100))}
    at_risk = [n for n, issue in issues.items() if due_soon(issue) and not issue.get("assignee")]
    heated = [n for n, issue in issues.items() if issue.get("comments", 0) >= 25]
    escalated = (at_risk + heated)[:10]
    for number in escalated:
        add_labels(REPO, number, ["needs-attention"])
    return escalated

# witness: {"list_issues": ["[{\"number\": 8, \"comments\": 31, \"assignee\": null, \"milestone\": {\"title\": \"v2\", \"due_on\": \"2024-06-01T00:00:00Z\"}}]"], "add_labels": ["[{\"name\": \"needs-attention\"}]", "[{\"name\": \"needs-attention\"}]"]}
