"""Book the next six Monday on-call handovers, rotating through the service owners."""

from datetime import date, datetime, time, timedelta, timezone
from itertools import cycle, pairwise

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_deployments

WEEKS = 6


@clauz3.guarantee(ops.events_at_most(WEEKS))
@clauz3.guarantee(ops.attendees_at_most(2))
@clauz3.guarantee(ops.only_invite_domain("example.com"))
@clauz3.guarantee(ops.distinct_starts())
def main() -> list:
    owners = {d.get("annotations", {}).get("owner") for d in list_deployments()}
    rota = sorted(o for o in owners if isinstance(o, str) and o.endswith("@example.com"))
    if len(rota) < 2:
        raise RuntimeError("need at least two owners for a rota")

    today = date.today()
    monday = today + timedelta(days=7 - today.weekday())
    schedule = []
    for week, (outgoing, incoming) in zip(range(WEEKS), pairwise(cycle(rota))):
        start = datetime.combine(monday + timedelta(weeks=week), time(10), tzinfo=timezone.utc)
        end = start + timedelta(minutes=20)
        title = f"On-call handover to {incoming.partition('@')[0]}"
        create_event("oncall", title, start.isoformat(), end.isoformat(), attendees=[outgoing, incoming])
        schedule.append({"week_of": str(start.date()), "on_call": incoming})
    return schedule
