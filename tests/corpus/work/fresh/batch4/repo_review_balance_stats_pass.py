"""Compare how many reviews each engineer gives and receives, and tell the leads."""

import json
import statistics
from collections import Counter

import clauz3
from tools.chat.trusted import contracts as chat
from tools.chat.trusted.effects import send_direct_message
from tools.repo.trusted import contracts as repo
from tools.repo.trusted.effects import list_pull_requests

LEADS = ("U100", "U205")


@clauz3.guarantee(repo.pull_pages_at_most(4))
@clauz3.guarantee(repo.no_comments())
@clauz3.guarantee(chat.only_dm_users(["U100", "U205"]))
def main() -> dict:
    pulls, page = [], 0
    while len(pulls) < 200:
        page += 1
        batch = json.loads(list_pull_requests("acme/api", state="closed", page=page, per_page=50))
        pulls += batch
        if len(batch) < 50:
            break

    given, received = Counter(), Counter()
    for pr in pulls:
        author = pr["user"]["login"]
        reviewers = {review["user"]["login"] for review in pr.get("reviews", [])} - {author}
        given.update(reviewers)
        received[author] += len(reviewers)
    if not given:
        return {}

    typical = statistics.median(given.values())
    carrying = [f"{login} (+{extra})" for login, extra in (given - received).most_common(3)]
    for lead in LEADS:
        send_direct_message(lead, f"Median reviews given: {typical:g}. Carrying the load: {', '.join(carrying) or 'nobody'}.")
    return {login: given[login] - received[login] for login in given | received}
