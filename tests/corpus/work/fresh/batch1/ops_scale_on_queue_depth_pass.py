"""Size each queue consumer to its backlog, between 1 and 12 replicas."""

import math
import statistics

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, list_deployments, scale_deployment

JOBS_PER_REPLICA = {"mail-worker": 500, "image-worker": 40, "export-worker": 10}


def clamp(value, low, high):
    return max(low, min(high, value))


@clauz3.guarantee(ops.only_scale(list(JOBS_PER_REPLICA)))
@clauz3.guarantee(ops.min_replicas(1))
@clauz3.guarantee(ops.max_replicas(12))
@clauz3.guarantee(ops.metric_reads_at_most(3))
def main() -> list:
    current = {d["name"]: d["spec"]["replicas"] for d in list_deployments()}
    changes = []
    for name, capacity in JOBS_PER_REPLICA.items():
        if name not in current:
            continue
        points = get_metrics(name, "queue_depth", minutes=15)["points"]
        depths = [p["value"] for p in points if p.get("value") is not None]
        if not depths:
            continue
        wanted = clamp(math.ceil(statistics.median(depths) / capacity), 1, 12)
        if wanted != current[name]:
            scale_deployment(name, wanted)
            changes.append(f"{name}: {current[name]} -> {wanted}")
    return changes
