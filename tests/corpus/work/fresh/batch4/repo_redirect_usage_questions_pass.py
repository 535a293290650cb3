"""Close how-do-I issues with a link to the same question prefilled on the forum."""

import json
import textwrap
from urllib.parse import urlencode

import clauz3
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import close_issue, create_comment, list_issues

FORUM = "https://forum.example.com/new-topic"
OPENERS = ("how do i", "how to", "how can i", "is it possible", "question:")
REPLY = textwrap.dedent(
    """\
    Thanks for asking! We keep the tracker for bugs and features.
    You will get a quicker answer on the forum: {link}
    """
)


@clauz3.guarantee(repo.closes_at_most(15))
@clauz3.guarantee(repo.comment_length_at_most(600))
@clauz3.guarantee(repo.comments_only_in(["acme/sdk"]))
def main(dry_run: bool = False) -> list[int]:
    questions = [
        issue
        for issue in json.loads(list_issues("acme/sdk", per_page=100))
        if issue["title"].strip().lower().startswith(OPENERS) and not issue.get("assignee")
    ][:15]
    for issue in questions:
        reply = REPLY.format(link=f"{FORUM}?{urlencode({'title': issue['title'], 'category': 'help'})}")
        if len(reply) > 600:
            reply = REPLY.format(link=FORUM)
        if dry_run:
            print(issue["number"], reply)
            continue
        create_comment("acme/sdk", issue["number"], reply)
        close_issue("acme/sdk", issue["number"], reason="not_planned")
    return [issue["number"] for issue in questions]

# inputs: {"dry_run": false}
