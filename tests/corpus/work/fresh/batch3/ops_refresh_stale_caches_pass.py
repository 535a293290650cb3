"""Restart cache nodes whose hit rate has collapsed, worst first and never more than two."""

import heapq
import time
from statistics import median
from typing import NamedTuple

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, list_deployments, restart_deployment


class Node(NamedTuple):
    hit_rate: float
    name: str


@clauz3.guarantee(ops.restart_prefix("cache-"))
@clauz3.guarantee(ops.never_restart(["cache-sessions"]))
@clauz3.guarantee(ops.restarts_at_most(2))
@clauz3.guarantee(ops.restarts_each_once())
def main() -> list[dict]:
    names = {d["name"] for d in list_deployments() if d["name"].startswith("cache-")}
    names.discard("cache-sessions")  # restarting it logs everyone out
    nodes = []
    for name in names:
        values = [p["value"] for p in get_metrics(name, "hit_rate", 30)["points"] if p["value"] is not None]
        if values and median(values) < 40:
            nodes.append(Node(median(values), name))

    worst = heapq.nsmallest(2, nodes)
    for index, node in enumerate(worst):
        if index:
            time.sleep(60)
        restart_deployment(node.name)
    return [node._asdict() for node in worst]
