"""Book one session on Thursday to tune the noisiest alerts, with the owners of the services behind them."""

from collections import Counter
from datetime import date, timedelta
from itertools import chain

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_alerts, list_deployments

HOST = "sre-lead@example.com"


@clauz3.guarantee(ops.events_at_most(1))
@clauz3.guarantee(ops.attendees_at_most(6))
@clauz3.guarantee(ops.only_invite_domain("example.com"))
def main() -> dict | None:
    alerts = chain.from_iterable(map(list_alerts, ("firing", "resolved")))
    noise = Counter((a["name"], a["labels"].get("service")) for a in alerts)
    noisiest = [key for key, times in noise.most_common(5) if times >= 3]
    if not noisiest:
        return None

    owners = {d["name"]: d.get("annotations", {}).get("owner", "") for d in list_deployments()}
    attendees = [HOST]
    for _, service in noisiest:
        owner = owners.get(service, "").strip().lower()
        if owner.endswith("@example.com") and owner not in attendees:
            attendees.append(owner)

    today = date.today()
    thursday = today + timedelta(days=(3 - today.weekday()) % 7 or 7)
    title = "Alert tuning: " + ", ".join(sorted({name for name, _ in noisiest}))
    return create_event("sre", title, f"{thursday}T14:00:00Z", f"{thursday}T15:00:00Z", attendees)
