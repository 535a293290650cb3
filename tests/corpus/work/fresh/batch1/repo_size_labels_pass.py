"""Give every open pull request a size label from the number of lines it changes."""

import bisect
import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_pull_requests

REPO = "acme/web"
THRESHOLDS = [10, 100, 500]
SIZES = ["size/XS", "size/S", "size/M", "size/L"]


@clauz3.guarantee(repo.only_labels(SIZES))
@clauz3.guarantee(repo.labels_each_once())
@clauz3.guarantee(repo.pull_pages_at_most(3))
def main() -> dict:
    pulls = {}
    for page in range(1, 4):
        batch = json.loads(list_pull_requests(REPO, page=page, per_page=50))
        pulls.update((pr["number"], pr) for pr in batch)
        if len(batch) < 50:
            break

    applied = {}
    for number, pr in pulls.items():
        if any(label["name"].startswith("size/") for label in pr.get("labels", [])):
            continue
        changed = pr.get("additions", 0) + pr.get("deletions", 0)
        applied[number] = SIZES[bisect.bisect_right(THRESHOLDS, changed)]
        add_labels(REPO, number, [applied[number]])
    return applied
