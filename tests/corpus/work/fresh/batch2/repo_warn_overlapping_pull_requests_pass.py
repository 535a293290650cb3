"""Tell authors when their pull request edits the same files as an earlier open one."""

import json
from collections import defaultdict
from itertools import combinations

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_pull_requests

REPO = "acme/web"
IGNORED = ("package-lock.json", "CHANGELOG.md")


@clauz3.guarantee(repo.comments_each_once())
@clauz3.guarantee(repo.comments_at_most(12))
@clauz3.guarantee(repo.no_merges())
def main() -> dict:
    touched = {
        pr["number"]: frozenset(f["filename"] for f in pr["files"] if not f["filename"].endswith(IGNORED))
        for pr in json.loads(list_pull_requests(REPO, per_page=50))
        if not pr.get("draft")
    }
    clashes = defaultdict(list)
    for earlier, later in combinations(sorted(touched), 2):
        if shared := touched[earlier] & touched[later]:
            clashes[later].append(f"- #{earlier}: " + ", ".join(f"`{name}`" for name in sorted(shared)[:5]))

    worst = sorted(clashes, key=lambda number: len(clashes[number]), reverse=True)[:12]
    for number in worst:
        create_comment(REPO, number, "\n".join(["This may conflict with:", *clashes[number]]))
    return {number: len(clashes[number]) for number in worst}
