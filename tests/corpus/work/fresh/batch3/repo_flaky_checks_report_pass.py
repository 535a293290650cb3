"""Find checks that both failed and passed on one commit and list them on the CI tracking issue."""

import json
from collections import Counter
from itertools import groupby
from operator import itemgetter

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_pull_requests

TRACKING_ISSUE = 412


def flaky_checks(pr: dict) -> list[str]:
    runs = sorted(pr.get("checks") or [], key=itemgetter("name"))
    return [
        name
        for name, attempts in groupby(runs, key=itemgetter("name"))
        if {"success", "failure"} <= {attempt["conclusion"] for attempt in attempts}
    ]


@clauz3.guarantee(repo.pull_pages_at_most(6))
@clauz3.guarantee(repo.comments_at_most(1))
@clauz3.guarantee(repo.comment_length_at_most(4000))
def main() -> dict:
    flakes, scanned = Counter(), 0
    for state in ("open", "closed"):
        page = 1
        while page <= 3 and (prs := json.loads(list_pull_requests("acme/api", state=state, page=page))):
            scanned += len(prs)
            for pr in prs:
                flakes.update(flaky_checks(pr))
            page += 1
    if flakes:
        rows = [f"| `{name}` | {count} | {count / scanned:.1%} |" for name, count in flakes.most_common()]
        table = "\n".join(["| Check | Flaky PRs | Rate |", "|---|---|---|", *rows])
        create_comment("acme/api", TRACKING_ISSUE, table if len(table) <= 4000 else table[:3997] + "...")
    return dict(flakes)
