"""Label pull requests with the areas of the code that they touch."""

import fnmatch
import json

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_pull_requests

AREAS = {
    "area/frontend": ["web/*", "*.css", "*.tsx"],
    "area/backend": ["server/*", "*.sql"],
    "area/ci": [".github/*", "Dockerfile"],
}


@clauz3.guarantee(repo.only_labels(["area/frontend", "area/backend", "area/ci", "cross-cutting"]))
@clauz3.guarantee(repo.label_calls_at_most(30))
@clauz3.guarantee(repo.no_comments())
def main(name: str) -> dict:
    todo = []
    for pr in json.loads(list_pull_requests(name, per_page=100)):
        files = [f["filename"] for f in pr.get("files") or []]
        wanted = {area for area, globs in AREAS.items() if any(fnmatch.filter(files, glob) for glob in globs)}
        if len(wanted) > 1:
            wanted.add("cross-cutting")
        wanted -= {label["name"] for label in pr["labels"]}
        if wanted:
            todo.append((pr["number"], sorted(wanted)))

    for number, labels in todo[:30]:
        add_labels(name, number, labels)
    return dict(todo[:30])

# inputs: {"name": "acme/monorepo"}
