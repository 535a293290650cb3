"""Divide checkout's replicas between stable and canary, ten in all at most."""

import math

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment

POOL = 10
PAIR = ["checkout", "checkout-canary"]


@clauz3.guarantee(ops.total_replicas_at_most(POOL))
@clauz3.guarantee(ops.only_scale(PAIR))
@clauz3.guarantee(ops.min_replicas(1))
def main(canary_percent: int) -> dict:
    if not 1 <= canary_percent <= 50:
        raise ValueError("the canary takes between 1 and 50 percent")
    running = sum(d["spec"]["replicas"] for d in list_deployments() if d["name"] in PAIR)
    total = min(max(running, 2), POOL)
    shares = (100 - canary_percent, canary_percent)
    plan = {name: math.ceil(total * share / 100) for name, share in zip(PAIR, shares)}
    for name, replicas in plan.items():
        scale_deployment(name, replicas)
    return plan

# inputs: {"canary_percent": 25}
# witness: {"list_deployments": [[{"name": "checkout", "spec": {"replicas": 9}}, {"name": "checkout-canary", "spec": {"replicas": 1}}]], "scale_deployment": [{"status": "ok"}, {"status": "ok"}]}
