"""Book a game day per team, inviting its service owners and the facilitator, eight at most."""

from collections import defaultdict
from datetime import datetime, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_deployments

ROOM_SIZE = 8


def guest_list(owners: set[str], guests: list[str] = ["sre-lead@example.com"]) -> list[str]:
    guests.extend(sorted(owners)[: ROOM_SIZE - 1])
    return guests


@clauz3.guarantee(ops.attendees_at_most(ROOM_SIZE))
@clauz3.guarantee(ops.only_invite_domain("example.com"))
@clauz3.guarantee(ops.only_calendars(["reliability"]))
def main(first_session: str) -> dict:
    owners = defaultdict(set)
    for deployment in list_deployments():
        owner = deployment.get("annotations", {}).get("owner", "")
        if owner.endswith("@example.com"):
            owners[deployment["labels"]["team"]].add(owner)

    links = {}
    for week, team in enumerate(sorted(owners)):
        start = datetime.fromisoformat(first_session) + timedelta(weeks=week)
        end = start + timedelta(hours=3)
        event = create_event("reliability", f"Game day: {team}", start.isoformat(), end.isoformat(), guest_list(owners[team]))
        links[team] = event.get("url")
    return links

# inputs: {"first_session": "2025-06-05T13:00:00+00:00"}
# witness: {"list_deployments": [[{"labels": {"team": "data"}, "annotations": {"owner": "u0@example.com"}}, {"labels": {"team": "data"}, "annotations": {"owner": "u1@example.com"}}, {"labels": {"team": "data"}, "annotations": {"owner": "u2@example.com"}}, {"labels": {"team": "data"}, "annotations": {"owner": "u3@example.com"}}, {"labels": {"team": "web"}, "annotations": {"owner": "u4@example.com"}}, {"labels": {"team": "web"}, "annotations": {"owner": "u5@example.com"}}, {"labels": {"team": "web"}, "annotations": {"owner": "u6@example.com"}}, {"labels": {"team": "web"}, "annotations": {"owner": "u7@example.com"}}]], "create_event": [{"id": "ev_1"}, {"id": "ev_2"}]}
