"""Restart background workers whose processed-jobs counter has stopped moving."""

import logging
from itertools import takewhile

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, list_deployments, restart_deployment

log = logging.getLogger(__name__)
PROTECTED = ["ledger-writer", "payout-runner"]


def flat_samples(name: str) -> int:
    values = [p["value"] for p in get_metrics(name, "jobs_total", minutes=45)["points"]]
    return sum(1 for _ in takewhile(lambda v: v == values[-1], reversed(values)))


@clauz3.guarantee(ops.never_restart(PROTECTED))
@clauz3.guarantee(ops.restarts_only_in(["jobs"]))
@clauz3.guarantee(ops.restarts_at_most(4))
def main() -> dict:
    report = {"restarted": [], "failed": [], "page_a_human": []}
    for worker in list_deployments("jobs"):
        name = worker["name"]
        if not worker["spec"]["replicas"] or flat_samples(name) < 20:
            continue
        if name in PROTECTED or len(report["restarted"]) + len(report["failed"]) >= 4:
            report["page_a_human"].append(name)
            continue
        try:
            restart_deployment(name, namespace="jobs")
            report["restarted"].append(name)
        except clauz3.ToolError:
            log.exception("restart of %s failed", name)
            report["failed"].append(name)
    return report
