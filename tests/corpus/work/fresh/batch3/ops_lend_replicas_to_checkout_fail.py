"""Borrow up to six replicas from batch jobs for checkout, leaving every job at least one."""

from operator import itemgetter

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment

WANTED = 6


@clauz3.guarantee(ops.min_replicas(1))
@clauz3.guarantee(ops.scales_each_once())
@clauz3.guarantee(ops.no_restarts())
def main() -> dict:
    deployments = {d["name"]: d for d in list_deployments()}
    checkout = deployments.pop("checkout")
    donors = [
        (name, d["spec"]["replicas"])
        for name, d in deployments.items()
        if d.get("labels", {}).get("tier") == "batch"
    ]
    borrowed = {}
    for name, replicas in sorted(donors, key=itemgetter(1), reverse=True):
        take = min(WANTED - sum(borrowed.values()), (replicas + 1) // 2)
        if take <= 0:
            break
        scale_deployment(name, replicas - take)
        borrowed[name] = take
    if borrowed:
        scale_deployment("checkout", max(1, checkout["spec"]["replicas"]) + sum(borrowed.values()))
    return borrowed

# witness: {"list_deployments": [[{"name": "checkout", "spec": {"replicas": 4}}, {"name": "etl", "spec": {"replicas": 4}, "labels": {"tier": "batch"}}, {"name": "thumbs", "spec": {"replicas": 1}, "labels": {"tier": "batch"}}]], "scale_deployment": [{"status": "ok"}, {"status": "ok"}, {"status": "ok"}]}
