"""Comment on pull requests whose titles are not conventional commits, and suggest one."""

import json
import re
from textwrap import dedent

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_pull_requests

REPOS = ["acme/api", "acme/sdk"]
VALID = re.compile(r"(feat|fix|docs|chore|refactor|test)(\([\w-]+\))?!?: \S")
MESSAGE = dedent("""\
    The changelog is built from titles, so they need a type in front. How about:

    `{kind}: {summary}`
""")


@clauz3.guarantee(repo.comments_only_in(REPOS))
@clauz3.guarantee(repo.comments_each_once())
@clauz3.guarantee(repo.comment_length_at_most(250))
def main() -> list:
    told = set()
    for name in REPOS:
        for pr in json.loads(list_pull_requests(name)):
            key = (name, pr["number"])
            if key in told or pr.get("draft") or pr.get("comments") or VALID.match(pr["title"]):
                continue
            branch_type = pr["head"]["ref"].split("/", 1)[0]
            kind = {"feature": "feat", "bugfix": "fix", "hotfix": "fix", "docs": "docs"}.get(branch_type, "chore")
            summary = pr["title"].strip().rstrip(".").lower()[:72]
            create_comment(*key, MESSAGE.format(kind=kind, summary=summary))
            told.add(key)
    return [f"{name}#{number}" for name, number in sorted(told)]
