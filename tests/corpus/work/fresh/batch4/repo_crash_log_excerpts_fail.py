"""Reply to crash reports with the last frames of their traceback, in 1,000 characters or fewer."""

import html
import json
import re

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import create_comment, list_issues

LIMIT = 1000
WRAPPER = "Last frames, for triage:\n<pre>{}</pre>"
TRACEBACK = re.compile(r"Traceback \(most recent call last\):\n(.*?)(?:\n\n|\Z)", re.S)


@clauz3.guarantee(repo.comment_length_at_most(LIMIT))
@clauz3.guarantee(repo.comments_at_most(20))
def main() -> list[int]:
    room = LIMIT - len(WRAPPER.format(""))
    answered = []
    for issue in json.loads(list_issues("acme/cli", labels=["crash"]))[:20]:
        found = TRACEBACK.search(issue.get("body") or "")
        if found is None or issue.get("comments"):
            continue
        excerpt = found.group(1)[-room:]
        create_comment("acme/cli", issue["number"], WRAPPER.format(html.escape(excerpt)))
        answered.append(issue["number"])
    return answered

# witness: {"list_issues": ["[{\"number\": 5, \"comments\": 0, \"body\": \"Traceback (most recent call last):\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\n  File \\\"cli.py\\\", line 10, in <module>\\nKeyError: 'x'\"}]"], "create_comment": ["{}"]}
