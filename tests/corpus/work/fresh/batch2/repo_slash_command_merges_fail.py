"""Merge green pull requests whose description has a /merge line. Merge commits are not allowed."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import list_pull_requests, merge_pull_request

REPO = "acme/infra"
COMMAND = re.compile(r"^/merge(?:[ \t]+(squash|rebase))?\s*$", re.MULTILINE)


@clauz3.guarantee(repo.only_merge_methods(["squash", "rebase"]))
@clauz3.guarantee(repo.merges_only_in([REPO]))
def main() -> dict:
    results = {}
    for pr in json.loads(list_pull_requests(REPO)):
        command = COMMAND.search(pr.get("body") or "")
        green = pr.get("checks") and all(check["conclusion"] == "success" for check in pr["checks"])
        if not command or not green:
            continue
        options = {"sha": pr["head"]["sha"]}
        if command.group(1):
            options["method"] = command.group(1)
        results[pr["number"]] = json.loads(merge_pull_request(REPO, pr["number"], **options)).get("merged", False)
    return results

# witness: {"list_pull_requests": ["[{\"number\": 5, \"body\": \"Bump the chart.\\n/merge\", \"head\": {\"sha\": \"abc\"}, \"checks\": [{\"name\": \"ci\", \"conclusion\": \"success\"}]}]"], "merge_pull_request": ["{\"merged\": true}"]}
