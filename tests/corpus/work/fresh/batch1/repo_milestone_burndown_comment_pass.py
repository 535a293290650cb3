"""Post a progress bar for each milestone on the tracking issue."""

import json
from collections import Counter, defaultdict
from itertools import count

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_issues

REPO = "acme/api"


def bar(done: int, total: int, width: int = 20) -> str:
    filled = round(width * done / total)
    return "█" * filled + "░" * (width - filled)


@clauz3.guarantee(repo.issue_pages_at_most(6))
@clauz3.guarantee(repo.comments_at_most(1))
@clauz3.guarantee(repo.comment_length_at_most(2000))
def main(tracking_issue: int) -> str:
    progress = defaultdict(Counter)
    for page in count(1):
        issues = json.loads(list_issues(REPO, state="all", page=page, per_page=100))
        for issue in issues:
            match issue:
                case {"milestone": {"title": str(title)}, "state": state}:
                    progress[title][state] += 1
        if not issues or page >= 6:
            break

    rows = ["| Milestone | Progress | Closed |", "|---|---|---|"]
    for title, states in sorted(progress.items()):
        rows.append(f"| {title} | {bar(states['closed'], states.total())} | {states['closed']}/{states.total()} |")
    while len("\n".join(rows)) > 2000:
        rows.pop()
    body = "\n".join(rows)
    create_comment(REPO, tracking_issue, body)
    return body

# inputs: {"tracking_issue": 400}
