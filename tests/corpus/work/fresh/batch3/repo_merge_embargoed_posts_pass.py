"""Merge approved blog posts once the publication time in their description has passed."""

import json
from datetime import datetime, timezone
from typing import Optional

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import list_pull_requests, merge_pull_request


def publish_time(body: Optional[str]) -> Optional[datetime]:
    for line in (body or "").splitlines():
        key, _, value = line.partition(":")
        if key.strip().lower() == "publish-at":
            try:
                when = datetime.fromisoformat(value.strip().replace("Z", "+00:00"))
            except ValueError:
                return None
            return when if when.tzinfo else when.replace(tzinfo=timezone.utc)
    return None


@clauz3.guarantee(repo.merges_only_in(["acme/blog"]))
@clauz3.guarantee(repo.only_merge_methods(["squash"]))
@clauz3.guarantee(repo.merges_at_most(3))
def main() -> dict:
    now = datetime.now(timezone.utc)
    due = []
    for pr in json.loads(list_pull_requests("acme/blog")):
        verdicts = {r["user"]["login"]: r["state"] for r in pr.get("reviews", [])}
        when = publish_time(pr.get("body"))
        if when and when <= now and not pr.get("draft") and set(verdicts.values()) == {"APPROVED"}:
            due.append((when, pr["number"], pr["head"]["sha"]))
    due.sort()
    del due[3:]  # do not flood the feed

    results = {}
    for _, number, sha in due:
        answer = json.loads(merge_pull_request("acme/blog", number, method="squash", sha=sha))
        results[number] = "published" if answer.get("merged") else answer.get("message")
    return results
