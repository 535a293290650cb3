"""Book a review with the owner of each service that has used up its monthly error budget."""

import math
from datetime import datetime, timedelta, timezone

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import create_event, get_metrics, list_deployments

SLOS = {"api": 99.9, "checkout": 99.95, "search": 99.5}


def budget_used(service: str, objective: float) -> float:
    points = get_metrics(service, "availability", minutes=30 * 24 * 60)["points"]
    values = [p["value"] for p in points if isinstance(p.get("value"), (int, float))]
    if not values:
        return 0.0
    return (100 - math.fsum(values) / len(values)) / (100 - objective)


@clauz3.guarantee(ops.metric_reads_at_most(3))
@clauz3.guarantee(ops.events_at_most(3))
@clauz3.guarantee(ops.only_invite_domain("example.com"))
@clauz3.guarantee(ops.distinct_starts())
def main() -> dict:
    owners = {d["name"]: d.get("annotations", {}).get("owner") for d in list_deployments()}
    used = {service: budget_used(service, objective) for service, objective in SLOS.items()}
    slot = datetime.now(timezone.utc).replace(hour=14, minute=0, second=0, microsecond=0) + timedelta(days=1)
    for service, fraction in used.items():
        if fraction < 1:
            continue
        invitees = [a for a in ("sre@example.com", owners.get(service)) if a and a.endswith("@example.com")]
        end = slot + timedelta(minutes=30)
        create_event("sre", f"Error budget: {service} at {fraction:.0%}", slot.isoformat(), end.isoformat(), invitees)
        slot = end
    return used
