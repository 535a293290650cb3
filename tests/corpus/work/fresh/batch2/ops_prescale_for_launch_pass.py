"""If a launch is on the marketing calendar in the next two hours, add half again to the web tier."""

import re
from datetime import datetime, timedelta, timezone

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, list_events, scale_deployment

QUOTA = 60
PER_SERVICE = 20


@clauz3.guarantee(ops.total_replicas_at_most(QUOTA))
@clauz3.guarantee(ops.max_replicas(PER_SERVICE))
@clauz3.guarantee(ops.min_replicas(2))
@clauz3.guarantee(ops.no_restarts())
def main() -> dict:
    now = datetime.now(timezone.utc)
    events = list_events("marketing", time_min=now.isoformat(), time_max=(now + timedelta(hours=2)).isoformat())
    if not any(re.search(r"launch|flash sale", e.get("title", ""), re.I) for e in events):
        return {}

    quota, scaled = QUOTA, {}
    web = [d for d in list_deployments() if d.get("labels", {}).get("tier") == "web"]
    for deployment in sorted(web, key=lambda d: d["spec"]["replicas"], reverse=True):
        current = deployment["spec"]["replicas"]
        target = min(int(current * 1.5 + 0.5), PER_SERVICE, quota)
        if target <= max(current, 1):
            continue
        quota -= target
        scale_deployment(deployment["name"], target)
        scaled[deployment["name"]] = {"from": current, "to": target}
    return scaled
