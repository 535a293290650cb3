"""Restart the payments services in staging, dependencies first."""

from graphlib import CycleError, TopologicalSorter

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, restart_deployment

NAMESPACE = "staging"


@clauz3.guarantee(ops.restart_prefix("payments-"))
@clauz3.guarantee(ops.restarts_each_once())
@clauz3.guarantee(ops.restarts_only_in([NAMESPACE]))
def main() -> dict:
    graph = {}
    for deployment in list_deployments(namespace=NAMESPACE):
        if deployment["name"].startswith("payments-"):
            needs = deployment.get("annotations", {}).get("depends-on", "")
            graph[deployment["name"]] = {name.strip() for name in needs.split(",") if name.strip()}
    try:
        order = [name for name in TopologicalSorter(graph).static_order() if name in graph]
    except CycleError as exc:
        return {"error": "dependency cycle: " + " -> ".join(exc.args[1])}

    for done, name in enumerate(order):
        try:
            restart_deployment(name, NAMESPACE)
        except clauz3.ToolError as exc:
            return {"restarted": order[:done], "failed": name, "error": str(exc)}
    return {"restarted": order}
