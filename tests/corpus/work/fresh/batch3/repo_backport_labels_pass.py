"""Label merged fixes for backport to the maintained release lines that they mention."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_pull_requests

MAINTAINED = [(2, 8), (2, 9), (3, 0)]
LABELS = {line: "backport-{}.{}".format(*line) for line in MAINTAINED}
SINCE = re.compile(r"(?:regression|broken|introduced) (?:in|since) v?(?P<major>\d+)\.(?P<minor>\d+)", re.I)


@clauz3.guarantee(repo.only_labels(["backport-2.8", "backport-2.9", "backport-3.0"]))
@clauz3.guarantee(repo.label_calls_at_most(25))
@clauz3.guarantee(repo.no_comments())
def main() -> list[dict]:
    done = []
    for pr in json.loads(list_pull_requests("acme/engine", state="closed", per_page=100)):
        if len(done) == 25:
            break
        found = SINCE.search(pr.get("body") or "")
        if not found or not pr.get("merged_at") or pr["base"]["ref"] != "main":
            continue
        first_bad = (int(found["major"]), int(found["minor"]))
        wanted = {label for line, label in LABELS.items() if line >= first_bad}
        missing = sorted(wanted.difference(label["name"] for label in pr["labels"]))
        if missing:
            add_labels("acme/engine", pr["number"], missing)
            done.append({"number": pr["number"], "labels": missing})
    return done
