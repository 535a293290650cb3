"""Fit a line to disk usage and put a reminder on the calendar for volumes that fill within a month."""

import statistics
from datetime import datetime, timedelta, timezone

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, get_metrics

VOLUMES = ["db", "kafka", "search", "logs"]


def days_until_full(points: list) -> float | None:
    samples = [(datetime.fromisoformat(p["time"]).timestamp() / 86_400, p["value"]) for p in points if p["value"] is not None]
    if len(samples) < 3:
        return None
    xs, ys = zip(*samples)
    try:
        slope, _ = statistics.linear_regression(xs, ys)
    except statistics.StatisticsError:
        return None
    return (100 - ys[-1]) / slope if slope > 0 else None


@clauz3.guarantee(ops.metric_reads_at_most(4))
@clauz3.guarantee(ops.events_at_most(4))
@clauz3.guarantee(ops.only_calendars(["platform"]))
@clauz3.guarantee(ops.title_prefix("Grow disk: "))
def main() -> dict:
    forecast = {v: days_until_full(get_metrics(v, "disk", minutes=7 * 24 * 60)["points"]) for v in VOLUMES}
    morning = datetime.now(timezone.utc).replace(hour=9, minute=0, second=0, microsecond=0)
    for volume, days in forecast.items():
        if days is not None and days < 30:
            start = morning + timedelta(days=max(1, int(days) - 5))
            title = "Grow disk: %s (full in about %d days)" % (volume, days)
            create_event("platform", title, start.isoformat(), (start + timedelta(minutes=30)).isoformat())
    return forecast
