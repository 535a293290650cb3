"""Remind the requested reviewers of pull requests that have waited three days. Three pings in all."""

import json
from datetime import datetime, timedelta, timezone

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_pull_requests

REPOS = ["acme/api", "acme/web"]


def ping(name: str, budget: int) -> list:
    cutoff = datetime.now(timezone.utc) - timedelta(days=3)
    pinged = []
    for pr in json.loads(list_pull_requests(name)):
        reviewers = " ".join("@" + r["login"] for r in pr.get("requested_reviewers", []))
        if pr.get("draft") or not reviewers or datetime.fromisoformat(pr["updated_at"]) > cutoff:
            continue
        create_comment(name, pr["number"], f"{reviewers} this one is still waiting for a review.")
        pinged.append(pr["number"])
        if len(pinged) >= budget:
            break
    return pinged


@clauz3.guarantee(repo.comments_at_most(3))
@clauz3.guarantee(repo.comments_only_in(REPOS))
def main() -> dict:
    remaining, report = 3, {}
    for name in REPOS:
        report[name] = ping(name, remaining)
        remaining -= len(report[name])
    return report

# witness: {"list_pull_requests": ["[{\"number\": 1, \"updated_at\": \"2024-01-10T09:00:00Z\", \"requested_reviewers\": [{\"login\": \"sam\"}]}, {\"number\": 2, \"updated_at\": \"2024-01-10T09:00:00Z\", \"requested_reviewers\": [{\"login\": \"sam\"}]}, {\"number\": 3, \"updated_at\": \"2024-01-10T09:00:00Z\", \"requested_reviewers\": [{\"login\": \"sam\"}]}]", "[{\"number\": 9, \"updated_at\": \"2024-01-10T09:00:00Z\", \"requested_reviewers\": [{\"login\": \"sam\"}]}]"], "create_comment": ["{\"id\": 1}", "{\"id\": 1}", "{\"id\": 1}", "{\"id\": 1}"]}
