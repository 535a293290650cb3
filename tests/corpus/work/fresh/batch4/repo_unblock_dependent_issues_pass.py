"""Tell blocked issues when everything they were waiting for has been closed."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_issues

REPO = "acme/platform"


def issues_by_number(state: str, pages: int) -> dict[int, dict]:
    found = {}
    for page in range(1, pages + 1):
        batch = json.loads(list_issues(REPO, state=state, page=page, per_page=100))
        found.update((issue["number"], issue) for issue in batch)
        if len(batch) < 100:
            break
    return found


def blockers(issue: dict) -> set[int]:
    lines = re.findall(r"(?im)^(?:blocked by|depends on):?(.*)$", issue.get("body") or "")
    return {int(number) for line in lines for number in re.findall(r"#(\d+)", line)}


@clauz3.guarantee(repo.issue_pages_at_most(8))
@clauz3.guarantee(repo.comments_each_once())
@clauz3.guarantee(repo.no_closes())
def main() -> list[int]:
    closed = issues_by_number("closed", pages=5)
    unblocked = []
    for number, issue in issues_by_number("open", pages=3).items():
        waiting_for = blockers(issue)
        if waiting_for and waiting_for.issubset(closed):
            who = (issue.get("assignee") or issue["user"])["login"]
            refs = ", ".join(f"#{n}" for n in sorted(waiting_for))
            create_comment(REPO, number, f"@{who} this is no longer blocked: {refs} closed.")
            unblocked.append(number)
    return unblocked
