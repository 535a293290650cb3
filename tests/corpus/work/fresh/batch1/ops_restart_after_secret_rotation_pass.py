"""Restart the longest-running stateless services that started before the secrets were rotated."""

from datetime import datetime
from typing import NamedTuple

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_alerts, list_deployments, restart_deployment

STATEFUL = ["db", "redis", "kafka"]


class Service(NamedTuple):
    started: datetime
    name: str


def parse_time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


@clauz3.guarantee(ops.never_restart(STATEFUL))
@clauz3.guarantee(ops.restarts_at_most(6))
@clauz3.guarantee(ops.restarts_only_in(["prod"]))
def main(rotated_at: str) -> dict:
    rotation = parse_time(rotated_at)
    alerting = {a["labels"].get("service") for a in list_alerts()}
    skip = alerting | set(STATEFUL)
    services = [Service(parse_time(d["status"]["started_at"]), d["name"]) for d in list_deployments()]
    stale = sorted(s for s in services if s.started < rotation and s.name not in skip)
    now, later = stale[:6], stale[6:]
    for service in now:
        if restart_deployment(service.name).get("status") != "ok":
            return {"stopped_at": service.name}
    return {"restarted": [s.name for s in now], "next_run": [s.name for s in later]}

# inputs: {"rotated_at": "2035-06-01T00:00:00Z"}
