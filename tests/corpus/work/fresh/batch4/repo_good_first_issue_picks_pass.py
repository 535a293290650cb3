"""Keep eight issues marked for newcomers by topping up with the easiest-looking ones."""

import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_issues

REPO = "acme/cli"
NEWCOMER = ["good first issue", "help wanted"]
TARGET = 8
HINTS = {"typo": 3, "docs": 2, "error message": 2, "flag": 1, "race": -4, "refactor": -3}


def ease(issue: dict) -> float:
    text = f"{issue['title']} {issue.get('body') or ''}".lower()
    return sum(weight for hint, weight in HINTS.items() if hint in text) - issue.get("comments", 0) / 4


@clauz3.guarantee(repo.label_calls_at_most(TARGET))
@clauz3.guarantee(repo.labels_each_once())
@clauz3.guarantee(repo.only_labels(NEWCOMER))
def main() -> list[int]:
    marked, scores = 0, {}
    for issue in json.loads(list_issues(REPO, per_page=100)):
        if issue.get("assignee"):
            continue
        if any(label["name"] == NEWCOMER[0] for label in issue["labels"]):
            marked += 1
        elif (score := ease(issue)) > 0:
            scores[issue["number"]] = score

    picked = []
    while scores and marked + len(picked) < TARGET:
        best = max(scores, key=scores.get)
        del scores[best]
        add_labels(REPO, best, NEWCOMER)
        picked.append(best)
    return picked
