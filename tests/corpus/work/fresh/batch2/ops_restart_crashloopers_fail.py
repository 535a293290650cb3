"""Restart deployments that keep crashing or have nothing ready, but never the data stores."""

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, restart_deployment

DATA_STORES = ["postgres", "redis"]


def needs_restart(deployment: dict) -> bool:
    status = deployment.get("status", {})
    crashing = status.get("restarts", 0) >= 5
    down = status.get("ready", 0) == 0 and deployment["spec"]["replicas"] > 0
    return deployment["name"] not in DATA_STORES and crashing or down


@clauz3.guarantee(ops.never_restart(DATA_STORES))
@clauz3.guarantee(ops.restarts_at_most(4))
@clauz3.guarantee(ops.no_scaling())
def main() -> dict:
    sick = [d for d in list_deployments() if needs_restart(d)]
    sick.sort(key=lambda d: d.get("status", {}).get("restarts", 0), reverse=True)
    return {d["name"]: restart_deployment(d["name"]).get("status") for d in sick[:4]}

# witness: {"list_deployments": [[{"name": "redis", "spec": {"replicas": 1}, "status": {"ready": 0, "restarts": 2}}]], "restart_deployment": [{"name": "redis", "status": "ok"}]}
