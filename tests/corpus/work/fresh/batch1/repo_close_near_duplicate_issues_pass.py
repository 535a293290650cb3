"""Close issues whose title is nearly the same as an older one, and point to the original."""

import difflib
import json
import string

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, create_comment, list_issues

REPO = "acme/cli"
NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@clauz3.guarantee(repo.closes_at_most(8))
@clauz3.guarantee(repo.comments_at_most(8))
@clauz3.guarantee(repo.closes_each_once())
@clauz3.guarantee(repo.comments_only_in([REPO]))
def main() -> dict:
    issues = sorted(json.loads(list_issues(REPO, per_page=100)), key=lambda i: i["created_at"])
    originals, duplicates = {}, {}
    for issue in issues:
        title = issue["title"].lower().translate(NO_PUNCTUATION).strip()
        match = difflib.get_close_matches(title, originals, n=1, cutoff=0.92)
        if not match:
            originals[title] = issue["number"]
        elif originals[match[0]] != issue["number"]:
            duplicates[issue["number"]] = originals[match[0]]

    chosen = dict(list(duplicates.items())[:8])
    for number, original in chosen.items():
        create_comment(REPO, number, f"Duplicate of #{original}. Please follow along there.")
        close_issue(REPO, number, reason="not_planned")
    return chosen
