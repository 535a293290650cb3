"""Book a follow-up a week after each design review, with its organiser and up to four who accepted."""

from datetime import datetime, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_events


def internal(address: str) -> bool:
    return address.endswith("@example.com")


@clauz3.guarantee(ops.attendees_at_most(5))
@clauz3.guarantee(ops.only_invite_domain("example.com"))
@clauz3.guarantee(ops.title_prefix("Follow-up: "))
def main() -> list:
    booked = []
    for event in list_events("design"):
        if "review" not in event["title"].lower() or event["title"].startswith("Follow-up"):
            continue
        accepted = [a["email"] for a in event.get("attendees", []) if a.get("response") == "accepted"]
        guests = list(filter(internal, accepted))[:4]
        organiser = event["organizer"]["email"]
        if organiser not in guests:
            guests.insert(0, organiser)
        start = datetime.fromisoformat(event["start"]) + timedelta(weeks=1)
        end = start + timedelta(minutes=25)
        booked.append(create_event("design", f"Follow-up: {event['title']}", start.isoformat(), end.isoformat(), guests))
    return booked

# witness: {"list_events": [[{"title": "Logo review", "start": "2025-02-03T10:00:00+00:00", "organizer": {"email": "kim@agency.example.org"}, "attendees": [{"email": "a@example.com", "response": "accepted"}]}]], "create_event": [{"id": "ev_2"}]}
