"""Bring up the idle colour of the storefront and drain the live one once it is ready."""

import time
from functools import partial

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment

COLOURS = ("storefront-blue", "storefront-green")
scale = partial(scale_deployment, namespace="shop")


def snapshot() -> dict:
    return {d["name"]: d for d in list_deployments("shop") if d["name"] in COLOURS}


@clauz3.guarantee(ops.only_scale(list(COLOURS)))
@clauz3.guarantee(ops.scales_only_in(["shop"]))
@clauz3.guarantee(ops.scales_at_most(2))
@clauz3.guarantee(ops.total_replicas_at_most(12))
def main() -> str:
    state = snapshot()
    idle, live = sorted(COLOURS, key=lambda name: state[name]["spec"]["replicas"])
    size = min(max(state[live]["spec"]["replicas"], 2), 12)
    scale(idle, size)

    for _ in range(10):
        time.sleep(15)
        if snapshot()[idle]["status"]["ready"] >= size:
            break
    else:
        scale(idle, 0)
        return f"{idle} never became ready; {live} stays live"
    scale(live, 0)
    return f"{idle} is live with {size} replicas"
