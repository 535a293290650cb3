"""Copy vendor maintenance windows onto the support calendar, skipping those already there."""

import re

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_events

PREFIX = "[Vendor] "


def clean(title: str) -> str:
    title = re.sub(r"^(re|fwd?):\s*", "", title, flags=re.IGNORECASE)
    return " ".join(title.split())[:80]


@clauz3.guarantee(ops.only_calendars(["support"]))
@clauz3.guarantee(ops.title_prefix(PREFIX))
@clauz3.guarantee(ops.distinct_starts())
@clauz3.guarantee(ops.attendees_at_most(0))
def main() -> dict:
    taken = {e["start"] for e in list_events("support") if e.get("title", "").startswith(PREFIX)}
    copied = failed = 0
    for event in list_events("vendors"):
        text = f"{event.get('title', '')} {event.get('description') or ''}".lower()
        if not any(word in text for word in ("maintenance", "downtime")) or event["start"] in taken:
            continue
        taken.add(event["start"])
        try:
            create_event("support", PREFIX + clean(event["title"]), event["start"], event["end"])
        except clauz3.ToolError:
            failed += 1
        else:
            copied += 1
    return {"copied": copied, "failed": failed}
