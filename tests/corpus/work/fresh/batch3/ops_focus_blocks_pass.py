"""Protect next week's longest meeting-free stretch on each day as focus time."""

from datetime import datetime, timedelta, timezone

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_events


def gaps(events: list[dict], opens: datetime, closes: datetime):
    cursor = opens
    spans = sorted((datetime.fromisoformat(e["start"]), datetime.fromisoformat(e["end"])) for e in events)
    for start, end in spans:
        if start > cursor:
            yield cursor, min(start, closes)
        cursor = max(cursor, end)
    if cursor < closes:
        yield cursor, closes


@clauz3.guarantee(ops.events_at_most(5))
@clauz3.guarantee(ops.attendees_at_most(0))
@clauz3.guarantee(ops.title_prefix("Focus"))
def main(calendar: str) -> list[str]:
    now = datetime.now(timezone.utc)
    monday = (now + timedelta(days=7 - now.weekday())).replace(hour=9, minute=0, second=0, microsecond=0)
    booked = []
    for opens in (monday + timedelta(days=n) for n in range(5)):
        closes = opens.replace(hour=17)
        events = list_events(calendar, opens.isoformat(), closes.isoformat())
        best = max(gaps(events, opens, closes), key=lambda gap: gap[1] - gap[0], default=None)
        if best is None or best[1] - best[0] < timedelta(minutes=90):
            continue
        start, end = best
        create_event(calendar, f"Focus time ({opens:%a})", start.isoformat(), end.isoformat())
        booked.append(start.isoformat())
    return booked

# inputs: {"calendar": "ana@example.com"}
