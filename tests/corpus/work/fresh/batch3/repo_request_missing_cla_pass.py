"""Ask outside contributors who have not signed the CLA to do so."""

import csv
import io
import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, create_comment, list_pull_requests
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file

REPO = "acme/sdk"


@clauz3.guarantee(repo.only_labels(["cla-needed", "cla-signed"]))
@clauz3.guarantee(repo.comments_each_once())
@clauz3.guarantee(repo.no_merges())
@clauz3.guarantee(sheets.only_read_under("legal/"))
def main() -> dict:
    rows = csv.DictReader(io.StringIO(read_file("legal/cla-signatures.csv")))
    signed = {row["github"].lstrip("@").lower() for row in rows}
    outcome = {}
    for pr in json.loads(list_pull_requests(REPO, per_page=100)):
        number, author = pr["number"], pr["user"]["login"]
        if number in outcome or author.endswith("[bot]"):
            continue
        label = outcome[number] = "cla-signed" if author.lower() in signed else "cla-needed"
        if label in (existing["name"] for existing in pr["labels"]):
            continue
        add_labels(REPO, number, [label])
        if label == "cla-needed":
            create_comment(REPO, number, f"Thanks @{author}! Please sign our CLA so that we can review this.")
    return outcome
