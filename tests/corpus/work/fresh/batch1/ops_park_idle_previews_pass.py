"""Scale preview environments that have had no traffic for four hours down to zero."""

from fnmatch import fnmatch

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, list_deployments, scale_deployment

NAMESPACES = ("preview", "staging")


def is_idle(name: str) -> bool:
    try:
        points = get_metrics(name, "requests", minutes=240).get("points") or []
    except clauz3.ToolError:
        return False
    return bool(points) and not any(p.get("value") for p in points)


@clauz3.guarantee(ops.scales_only_in(["preview", "staging"]))
@clauz3.guarantee(ops.scales_each_once())
@clauz3.guarantee(ops.max_replicas(0))
def main() -> dict:
    parked = {namespace: [] for namespace in NAMESPACES}
    for namespace in NAMESPACES:
        for deployment in list_deployments(namespace):
            name = deployment["name"]
            if not fnmatch(name, "pr-*") or name in parked[namespace]:
                continue
            if deployment["spec"]["replicas"] and is_idle(name):
                scale_deployment(name, 0, namespace=namespace)
                parked[namespace].append(name)
    return parked
