"""Close epics whose task lists point only at closed issues."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, create_comment, list_issues

TASK = re.compile(r"^\s*[-*] \[[ xX]\] #(\d+)", re.MULTILINE)


class Tracker:
    def __init__(self, name: str):
        self.name = name

    def issues(self, pages: int, **filters):
        for page in range(1, pages + 1):
            batch = json.loads(list_issues(self.name, page=page, per_page=100, **filters))
            if not batch:
                return
            yield from batch

    def finish(self, number: int, note: str) -> None:
        create_comment(self.name, number, note)
        close_issue(self.name, number)


@clauz3.guarantee(repo.issue_pages_at_most(5))
@clauz3.guarantee(repo.closes_each_once())
@clauz3.guarantee(repo.comments_only_in(["acme/roadmap"]))
def main() -> list:
    tracker = Tracker("acme/roadmap")
    closed = {issue["number"] for issue in tracker.issues(4, state="closed")}
    finished = []
    for epic in tracker.issues(1, labels=["epic"]):
        tasks = set(map(int, TASK.findall(epic["body"] or "")))
        if tasks and tasks <= closed and epic["number"] not in closed:
            tracker.finish(epic["number"], f"All {len(tasks)} tasks are done.")
            closed.add(epic["number"])
            finished.append(epic["number"])
    return finished
