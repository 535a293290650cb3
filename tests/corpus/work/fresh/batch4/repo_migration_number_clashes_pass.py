"""Point out pull requests whose database migration takes a number that a merged one has."""

import json
from pathlib import PurePosixPath

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, create_comment, list_pull_requests

REPO = "acme/api"


def migration_numbers(pr: dict) -> set[int]:
    paths = (PurePosixPath(f["filename"]) for f in pr.get("files", []))
    prefixes = (p.stem.split("_")[0] for p in paths if p.parent.name == "migrations" and p.suffix == ".sql")
    return {int(prefix) for prefix in prefixes if prefix.isdecimal()}


@clauz3.guarantee(repo.comments_only_in([REPO]))
@clauz3.guarantee(repo.only_labels(["renumber-migration"]))
@clauz3.guarantee(repo.pull_pages_at_most(2))
@clauz3.guarantee(repo.no_closes())
def main() -> dict:
    closed, pending = [json.loads(list_pull_requests(REPO, state, per_page=100)) for state in ("closed", "open")]
    taken = set().union(*(migration_numbers(pr) for pr in closed if pr.get("merged_at")))
    next_free = max(taken, default=0) + 1

    clashes = {}
    for pr in pending:
        overlap = sorted(migration_numbers(pr) & taken)
        if not overlap:
            continue
        listed = ", ".join(str(n).zfill(4) for n in overlap)
        create_comment(REPO, pr["number"], f"Migration {listed} is already on main. Please use {next_free:04d}.")
        add_labels(REPO, pr["number"], ["renumber-migration"])
        clashes[pr["number"]] = overlap
        next_free += len(overlap)
    return clashes
