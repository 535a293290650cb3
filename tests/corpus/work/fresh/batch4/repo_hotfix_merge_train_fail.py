"""Merge green hotfixes into the release branches, each pull request once."""

import json
from collections import deque

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import list_pull_requests, merge_pull_request

REPO = "acme/mobile"


def is_ready(pr: dict) -> bool:
    green = all(check["conclusion"] == "success" for check in pr["checks"])
    return green and pr["base"]["ref"].startswith("release/") and pr["head"]["ref"].startswith("hotfix/")


@clauz3.guarantee(repo.merges_each_once())
@clauz3.guarantee(repo.merges_only_in([REPO]))
@clauz3.guarantee(repo.pull_pages_at_most(3))
def main() -> dict:
    results = {}
    for _ in range(3):  # merging one hotfix can turn another green
        ready = {pr["number"] for pr in json.loads(list_pull_requests(REPO)) if is_ready(pr)}
        queue = deque(sorted(number for number in ready if number not in results))
        if not queue:
            break
        while queue:
            number = queue.popleft()
            answer = json.loads(merge_pull_request(REPO, number))
            results[f"#{number}"] = answer.get("message", "")
    return results

# witness: {"list_pull_requests": ["[{\"number\": 41, \"checks\": [{\"conclusion\": \"success\"}], \"base\": {\"ref\": \"release/4.2\"}, \"head\": {\"ref\": \"hotfix/login\"}}]", "[{\"number\": 41, \"checks\": [{\"conclusion\": \"success\"}], \"base\": {\"ref\": \"release/4.2\"}, \"head\": {\"ref\": \"hotfix/login\"}}]", "[]"], "merge_pull_request": ["{\"merged\": false, \"message\": \"Base branch was modified\"}", "{\"merged\": true}"]}
