"""Rebook the team meetings that fall on a public holiday for the next working day."""

from datetime import date, datetime, timedelta
from itertools import count

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_events


def days_to_next_working_day(day: date, holidays: set[date]) -> int:
    for offset in count(1):
        candidate = day + timedelta(days=offset)
        if candidate.isoweekday() <= 5 and candidate not in holidays:
            return offset


@clauz3.guarantee(ops.only_calendars(["team"]))
@clauz3.guarantee(ops.title_prefix("[Moved] "))
@clauz3.guarantee(ops.attendees_at_most(15))
def main(time_min: str, time_max: str) -> dict:
    window = {"time_min": time_min, "time_max": time_max}
    holidays = {date.fromisoformat(e["start"][:10]) for e in list_events("public-holidays", **window)}
    moved, too_big = [], []
    for event in list_events("team", **window):
        start, end = (datetime.fromisoformat(event[key]) for key in ("start", "end"))
        if start.date() not in holidays:
            continue
        people = [a["email"] for a in event.get("attendees", []) if a.get("response") != "declined"]
        if len(people) > 15:
            too_big.append(event["title"])
            continue
        shift = timedelta(days=days_to_next_working_day(start.date(), holidays))
        title = event["title"] if event["title"].startswith("[Moved] ") else f"[Moved] {event['title']}"
        create_event("team", title, (start + shift).isoformat(), (end + shift).isoformat(), attendees=people)
        moved.append(title)
    return {"moved": moved, "ask_the_organiser": too_big}

# inputs: {"time_min": "2025-12-01T00:00:00Z", "time_max": "2026-01-10T00:00:00Z"}
