"""Give each team its own 20-minute demo slot on release day, keeping the lunch hour free."""

from datetime import datetime, timedelta

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_deployments

SLOT = timedelta(minutes=20)


@clauz3.guarantee(ops.distinct_starts())
@clauz3.guarantee(ops.events_at_most(10))
@clauz3.guarantee(ops.title_prefix("Demo"))
def main(day: str) -> dict:
    teams = sorted({d["labels"]["team"] for d in list_deployments() if d.get("labels", {}).get("team")})
    opening = datetime.fromisoformat(f"{day}T11:00:00+00:00")
    agenda = {}
    for index, team in enumerate(teams[:10]):
        start = opening + index * SLOT
        if start.hour == 12:
            start += timedelta(hours=1)
        create_event("engineering", f"Demo: {team.title()}", start.isoformat(), (start + SLOT).isoformat())
        agenda[team] = start.strftime("%H:%M")
    return agenda

# inputs: {"day": "2025-06-12"}
# witness: {"list_deployments": [[{"labels": {"team": "api"}}, {"labels": {"team": "billing"}}, {"labels": {"team": "data"}}, {"labels": {"team": "growth"}}, {"labels": {"team": "mobile"}}, {"labels": {"team": "search"}}, {"labels": {"team": "web"}}]], "create_event": [{"id": "ev_0"}, {"id": "ev_1"}, {"id": "ev_2"}, {"id": "ev_3"}, {"id": "ev_4"}, {"id": "ev_5"}, {"id": "ev_6"}]}
