"""Rank the other services by how closely their latency follows the slow one's."""

import statistics

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import get_metrics, list_deployments


def series(service: str) -> dict[str, float]:
    points = get_metrics(service, "latency_p95", minutes=180).get("points", [])
    return {p["time"]: p["value"] for p in points if p.get("value") is not None}


@clauz3.guarantee(ops.metric_reads_at_most(21))
@clauz3.guarantee(ops.no_restarts())
@clauz3.guarantee(ops.no_scaling())
def main(service: str) -> list[dict]:
    reference = series(service)
    others = [d["name"] for d in list_deployments() if d["name"] != service]
    ranking = []
    for name in others[:20]:
        candidate = series(name)
        common = sorted(reference.keys() & candidate.keys())
        try:
            r = statistics.correlation([reference[t] for t in common], [candidate[t] for t in common])
        except statistics.StatisticsError:
            continue
        ranking.append({"service": name, "correlation": round(r, 3), "samples": len(common)})
    ranking.sort(key=lambda row: -abs(row["correlation"]))
    return ranking[:5]

# inputs: {"service": "checkout"}
