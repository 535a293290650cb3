"""Put a reminder on the platform calendar three weeks before each TLS certificate expires."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta, timezone

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, list_deployments, list_events


def working_day_on_or_before(day: date) -> date:
    while day.weekday() > 4:
        day -= timedelta(days=1)
    return day


@clauz3.guarantee(ops.distinct_starts())
@clauz3.guarantee(ops.title_prefix("Renew TLS: "))
@clauz3.guarantee(ops.only_calendars(["platform"]))
def main() -> int:
    existing = {event.get("title") for event in list_events("platform")}
    by_day = defaultdict(list)
    for deployment in list_deployments():
        expiry = deployment.get("annotations", {}).get("tls-expires")
        if expiry:
            day = working_day_on_or_before(date.fromisoformat(expiry[:10]) - timedelta(weeks=3))
            by_day[day].append(deployment["name"])

    created = 0
    for day, names in sorted(by_day.items()):
        title = "Renew TLS: " + ", ".join(sorted(names))
        if title not in existing:
            start = datetime.combine(day, time(9, 30), tzinfo=timezone.utc)
            create_event("platform", title, start.isoformat(), (start + timedelta(minutes=30)).isoformat())
            created += 1
    return created
