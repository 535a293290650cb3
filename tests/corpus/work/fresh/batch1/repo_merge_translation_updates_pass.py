"""Squash-merge green translation pull requests that touch only locale files, then drop their branches."""

import json
from pathlib import PurePosixPath

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import delete_branch, list_pull_requests, merge_pull_request

REPO = "acme/web"


def ready(pr: dict) -> bool:
    paths = [PurePosixPath(f["filename"]) for f in pr.get("files", [])]
    return (
        pr["head"]["ref"].startswith("l10n/")
        and pr.get("mergeable") is True
        and bool(paths)
        and all(p.parts[0] == "locales" and p.suffix in {".po", ".json"} for p in paths)
        and {c["conclusion"] for c in pr.get("checks", [])} == {"success"}
    )


@clauz3.guarantee(repo.only_delete_prefix("l10n/"))
@clauz3.guarantee(repo.only_merge_methods(["squash"]))
@clauz3.guarantee(repo.merges_at_most(5))
@clauz3.guarantee(repo.deletes_at_most(5))
def main() -> list:
    candidates = [pr for pr in json.loads(list_pull_requests(REPO)) if ready(pr)]
    languages = []
    for pr in candidates[:5]:
        head = pr["head"]
        answer = json.loads(merge_pull_request(REPO, pr["number"], method="squash", sha=head["sha"]))
        if answer.get("merged"):
            delete_branch(REPO, head["ref"])
            languages.append(head["ref"].removeprefix("l10n/"))
    return languages
