"""Close at most ten issues across our repositories that have waited a month for more information."""

import json
from datetime import datetime, timedelta, timezone

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, create_comment, list_issues

REPOS = ["acme/api", "acme/web", "acme/cli"]
MAX_CLOSES = 10
NOTE = "We have not heard back in a month, so we are closing this. Comment to reopen it."


@clauz3.guarantee(repo.closes_at_most(MAX_CLOSES))
@clauz3.guarantee(repo.comments_only_in(REPOS))
@clauz3.guarantee(repo.issue_pages_at_most(3))
def main() -> list[str]:
    cutoff = datetime.now(timezone.utc) - timedelta(days=30)
    closed = []
    for name in REPOS:
        for issue in json.loads(list_issues(name, labels=["needs-info"])):
            if datetime.fromisoformat(issue["updated_at"].replace("Z", "+00:00")) > cutoff:
                continue
            create_comment(name, issue["number"], NOTE)
            close_issue(name, issue["number"], reason="not_planned")
            closed.append(f"{name}#{issue['number']}")
            if len(closed) >= MAX_CLOSES:
                break
    return closed

# witness: {"list_issues": ["[{\"number\": 1, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 2, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 3, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 4, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 5, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 6, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 7, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 8, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 9, \"updated_at\": \"2020-01-01T00:00:00Z\"}, {\"number\": 10, \"updated_at\": \"2020-01-01T00:00:00Z\"}]", "[{\"number\": 1, \"updated_at\": \"2020-01-01T00:00:00Z\"}]", "[]"], "create_comment": ["{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}"], "close_issue": ["{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}", "{}"]}
