"""Label bug reports with the operating system given in the issue form."""

import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import add_labels, list_issues

OS_FIELD = re.compile(r"^OS:\s*(windows|win|macos|osx|darwin|linux|ubuntu|debian)\b", re.I | re.M)
ALIASES = {"win": "windows", "osx": "macos", "darwin": "macos", "ubuntu": "linux"}


@clauz3.guarantee(repo.only_labels(["os:windows", "os:macos", "os:linux"]))
@clauz3.guarantee(repo.no_closes())
def main() -> dict:
    labelled = {}
    for issue in json.loads(list_issues("acme/desktop", labels=["bug"], per_page=50)):
        if any(label["name"].startswith("os:") for label in issue["labels"]):
            continue
        match = OS_FIELD.search(issue["body"] or "")
        if match is None:
            continue
        system = match.group(1).lower()
        label = f"os:{ALIASES.get(system, system)}"
        add_labels("acme/desktop", issue["number"], [label])
        labelled[issue["number"]] = label
    return labelled

# witness: {"list_issues": ["[{\"number\": 7, \"labels\": [{\"name\": \"bug\"}], \"body\": \"Version: 3.1\\nOS: Debian 12\"}]"], "add_labels": ["[]"]}
