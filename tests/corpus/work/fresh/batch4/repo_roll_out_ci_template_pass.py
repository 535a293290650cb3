"""Merge the shared CI-template update in each service repository and tidy up its branch."""

import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import delete_branch, list_pull_requests, merge_pull_request

SERVICES = ["api", "billing", "search", "notifications"]
REPOS = [f"acme/{service}" for service in SERVICES]


class NotReady(Exception):
    pass


def find_update(name: str, branch: str) -> dict:
    for pr in json.loads(list_pull_requests(name)):
        if pr["head"]["ref"] == branch:
            failing = [c["name"] for c in pr["checks"] if c["conclusion"] != "success"]
            if failing:
                raise NotReady("failing: " + ", ".join(failing))
            return pr
    raise NotReady("no pull request")


@clauz3.guarantee(repo.merges_only_in(REPOS))
@clauz3.guarantee(repo.merges_each_once())
@clauz3.guarantee(repo.never_delete(["main", "develop"]))
@clauz3.guarantee(repo.deletes_at_most(4))
def main(version: str) -> dict:
    branch = f"chore/ci-template-{version}"
    status = dict.fromkeys(REPOS, "not merged")
    for name in REPOS:
        try:
            pr = find_update(name, branch)
            if json.loads(merge_pull_request(name, pr["number"], "rebase", pr["head"]["sha"]))["merged"]:
                status[name] = "merged"
                delete_branch(name, pr["head"]["ref"])
        except (NotReady, clauz3.ToolError) as why:
            status[name] += f" ({why})"
    return status

# inputs: {"version": "v7"}
