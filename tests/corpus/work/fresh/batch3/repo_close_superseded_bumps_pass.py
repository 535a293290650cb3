"""When several open bot pull requests bump one package, keep the newest and close the others."""

import json
import re
from collections import defaultdict

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, delete_branch, list_pull_requests

REPO = "acme/web"
BUMP = re.compile(r"Bump (\S+) from \S+ to (\d+(?:\.\d+)*)")


@clauz3.guarantee(repo.closes_each_once())
@clauz3.guarantee(repo.only_delete_prefix("dependabot/"))
@clauz3.guarantee(repo.no_merges())
def main() -> list[int]:
    pulls = {pr["number"]: pr for pr in json.loads(list_pull_requests(REPO, per_page=100))}
    by_package = defaultdict(list)
    for number, pr in pulls.items():
        match = BUMP.match(pr["title"])
        if match and pr["head"]["ref"].startswith("dependabot/"):
            package, version = match.groups()
            by_package[package].append((tuple(map(int, version.split("."))), number, pr["head"]["ref"]))

    closed = []
    for bumps in by_package.values():
        *older, _newest = sorted(bumps)
        for _, number, branch in older:
            close_issue(REPO, number, reason="not_planned")
            delete_branch(REPO, branch)
            closed.append(number)
    return closed
