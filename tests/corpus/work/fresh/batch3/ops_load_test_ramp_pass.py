"""Ramp the load generator up in staging until errors appear, then always wind it down."""

import time
from contextlib import contextmanager

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, scale_deployment


@contextmanager
def load_generator():
    try:
        yield lambda replicas: scale_deployment("loadgen", replicas, namespace="staging")
    finally:
        scale_deployment("loadgen", 0, namespace="staging")


@clauz3.guarantee(ops.only_scale(["loadgen"]))
@clauz3.guarantee(ops.scales_only_in(["staging"]))
@clauz3.guarantee(ops.max_replicas(32))
@clauz3.guarantee(ops.scales_at_most(7))
def main(target: str) -> dict:
    sustained, replicas = 0, 1
    with load_generator() as set_load:
        while replicas <= 32:
            set_load(replicas)
            time.sleep(120)
            points = get_metrics(target, "error_rate", minutes=2)["points"]
            peak = max((p["value"] or 0 for p in points), default=0)
            if peak > 1.0:
                return {"sustained": sustained, "broke_at": replicas, "error_rate": peak}
            sustained = replicas
            replicas *= 2
    return {"sustained": sustained, "broke_at": None}

# inputs: {"target": "api-staging"}
