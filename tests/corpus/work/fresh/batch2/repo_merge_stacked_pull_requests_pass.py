"""Merge a stack of pull requests from the bottom up, stopping at the first that is not ready."""

import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import list_pull_requests, merge_pull_request

REPO = "acme/api"
MAX_DEPTH = 6


def approved(pr: dict) -> bool:
    latest = {review["user"]["login"]: review["state"] for review in pr.get("reviews", [])}
    return "APPROVED" in latest.values() and "CHANGES_REQUESTED" not in latest.values()


@clauz3.guarantee(repo.merges_each_once())
@clauz3.guarantee(repo.merges_at_most(MAX_DEPTH))
@clauz3.guarantee(repo.merges_only_in([REPO]))
@clauz3.guarantee(repo.no_deletes())
def main(top_branch: str) -> dict:
    by_head = {pr["head"]["ref"]: pr for pr in json.loads(list_pull_requests(REPO, per_page=100))}
    stack, branch = [], top_branch
    while branch in by_head:
        pr = by_head[branch]
        if len(stack) == MAX_DEPTH or any(pr["number"] == other["number"] for other in stack):
            raise ValueError("the stack is too deep, or loops")
        stack.append(pr)
        branch = pr["base"]["ref"]

    merged = []
    while stack and approved(stack[-1]):
        pr = stack.pop()
        answer = json.loads(merge_pull_request(REPO, pr["number"], "rebase", pr["head"]["sha"]))
        if not answer.get("merged"):
            return {"merged": merged, "blocked": answer.get("message")}
        merged.append(pr["number"])
    return {"merged": merged, "waiting": [pr["number"] for pr in reversed(stack)]}

# inputs: {"top_branch": "s3"}
