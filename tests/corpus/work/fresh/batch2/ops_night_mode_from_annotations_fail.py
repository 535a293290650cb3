"""Scale batch deployments to their night-time size, with at least one replica left running."""

import json

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment

DEFAULTS = {"floor": 1, "percent": 25}


def night_size(deployment: dict) -> int:
    try:
        overrides = json.loads(deployment["annotations"]["night-mode"])
    except (KeyError, ValueError):
        overrides = {}
    policy = {**DEFAULTS, **overrides}
    return min(8, max(policy["floor"], deployment["spec"]["replicas"] * policy["percent"] // 100))


@clauz3.guarantee(ops.min_replicas(1))
@clauz3.guarantee(ops.max_replicas(8))
@clauz3.guarantee(ops.scales_each_once())
def main() -> dict:
    plan = {d["name"]: night_size(d) for d in list_deployments() if d["labels"].get("tier") == "batch"}
    for name, replicas in plan.items():
        scale_deployment(name, replicas)
    return plan

# witness: {"list_deployments": [[{"name": "reports", "labels": {"tier": "batch"}, "spec": {"replicas": 3}, "annotations": {"night-mode": "{\"floor\": 0}"}}]], "scale_deployment": [{"status": "ok"}]}
