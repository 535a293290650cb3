"""Delete the branches of merged pull requests, leaving long-lived branches alone."""

import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import delete_branch, list_pull_requests

REPO = "acme/api"
PROTECTED = ["main", "develop", "staging"]


@clauz3.guarantee(repo.never_delete(PROTECTED))
@clauz3.guarantee(repo.deletes_each_once())
@clauz3.guarantee(repo.deletes_at_most(25))
def main() -> list:
    closed = json.loads(list_pull_requests(REPO, state="closed", per_page=100))
    in_use = {pr["head"]["ref"] for pr in json.loads(list_pull_requests(REPO, per_page=100))}
    branches = sorted({pr["head"]["ref"] for pr in closed if pr.get("merged_at")} - in_use)
    for branch in branches:
        if branch in PROTECTED:
            print(f"keeping {branch}")
            branches.remove(branch)

    deleted = []
    for branch in branches[:25]:
        if json.loads(delete_branch(REPO, branch)).get("deleted"):
            deleted.append(branch)
    return deleted

# witness: {"list_pull_requests": ["[{\"head\": {\"ref\": \"develop\"}, \"merged_at\": \"2025-02-01T09:00:00Z\"}, {\"head\": {\"ref\": \"staging\"}, \"merged_at\": \"2025-02-01T09:00:00Z\"}]", "[]"], "delete_branch": ["{\"deleted\": true}"]}
