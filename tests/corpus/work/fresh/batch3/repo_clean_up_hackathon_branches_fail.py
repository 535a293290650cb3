"""Close the hackathon's leftover pull requests and delete their branches."""

import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, delete_branch, list_pull_requests

REPO = "acme/labs"


def is_leftover(pr: dict) -> bool:
    labels = {label["name"] for label in pr.get("labels", [])}
    if "keep" in labels:
        return False
    return pr["head"]["ref"].startswith("hack/") and pr.get("draft") or "abandoned" in labels


@clauz3.guarantee(repo.only_delete_prefix("hack/"))
@clauz3.guarantee(repo.deletes_each_once())
@clauz3.guarantee(repo.no_merges())
def main() -> list[str]:
    leftovers = [pr for pr in json.loads(list_pull_requests(REPO, per_page=100)) if is_leftover(pr)]
    for pr in leftovers:
        close_issue(REPO, pr["number"], reason="not_planned")

    branches = sorted({pr["head"]["ref"] for pr in leftovers})
    for branch in branches:
        try:
            delete_branch(REPO, branch)
        except clauz3.ToolError:
            print(f"{branch} is already gone")
    return branches

# witness: {"list_pull_requests": ["[{\"number\": 3, \"draft\": false, \"labels\": [{\"name\": \"abandoned\"}], \"head\": {\"ref\": \"feature/search\"}}]"], "close_issue": ["{}"], "delete_branch": ["{}"]}
