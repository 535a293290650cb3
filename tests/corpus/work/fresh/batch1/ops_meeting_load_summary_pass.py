"""Work out how many hours each person spends in meetings, without counting overlaps twice."""

from collections import defaultdict
from datetime import datetime, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_events


def merge(intervals):
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return merged


@clauz3.guarantee(ops.no_events())
@clauz3.guarantee(ops.no_restarts())
@clauz3.guarantee(ops.no_scaling())
def main(week_start: str) -> list:
    begin = datetime.fromisoformat(week_start)
    busy = defaultdict(list)
    for event in list_events("engineering", begin.isoformat(), (begin + timedelta(days=5)).isoformat()):
        span = tuple(datetime.fromisoformat(event[key]) for key in ("start", "end"))
        for attendee in event.get("attendees") or []:
            if attendee.get("response") != "declined":
                busy[attendee["email"].casefold()].append(span)

    hours = {
        person: sum((end - start for start, end in merge(spans)), timedelta()) / timedelta(hours=1)
        for person, spans in busy.items()
    }
    return [{"person": p, "hours": round(hours[p], 1)} for p in sorted(hours, key=hours.get, reverse=True)]

# inputs: {"week_start": "2025-03-03T00:00:00+00:00"}
