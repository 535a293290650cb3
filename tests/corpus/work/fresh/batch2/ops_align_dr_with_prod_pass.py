"""Keep the disaster recovery namespace at a quarter of production, and report what is missing there."""

from dataclasses import asdict, dataclass, field

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, scale_deployment


@dataclass
class Report:
    scaled: dict = field(default_factory=dict)
    missing: list = field(default_factory=list)
    image_drift: list = field(default_factory=list)


def specs(namespace: str) -> dict:
    return {d["name"]: d["spec"] for d in list_deployments(namespace)}


@clauz3.guarantee(ops.scales_only_in(["dr"]))
@clauz3.guarantee(ops.scales_each_once())
@clauz3.guarantee(ops.min_replicas(1))
@clauz3.guarantee(ops.scales_at_most(15))
def main() -> dict:
    prod, standby = specs("prod"), specs("dr")
    report = Report(missing=sorted(set(prod) - set(standby)))
    for name in sorted(set(prod) & set(standby)):
        if prod[name].get("image") != standby[name].get("image"):
            report.image_drift.append(name)
        wanted = max(prod[name]["replicas"] // 4, 1)
        if standby[name]["replicas"] != wanted and len(report.scaled) < 15:
            report.scaled[name] = wanted
            scale_deployment(name, replicas=wanted, namespace="dr")
    return asdict(report)
