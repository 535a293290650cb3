"""Estimate each team's monthly compute cost from its resource requests and save the table."""

import json
import re
from collections import defaultdict
from datetime import date

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import write_file

UNITS = {"": 1.0, "m": 0.001, "Mi": 1 / 1024, "Gi": 1.0}
MONTHLY = {"cpu": 24.0, "memory": 3.2}


def quantity(text: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)(m|Mi|Gi|)", str(text))
    if not match:
        raise ValueError(f"cannot read quantity {text!r}")
    return float(match[1]) * UNITS[match[2]]


@clauz3.guarantee(ops.no_scaling())
@clauz3.guarantee(sheets.only_write_under("finops/"))
@clauz3.guarantee(sheets.writes_at_most(1))
def main() -> dict:
    costs = defaultdict(lambda: defaultdict(float))
    for namespace in ("prod", "staging", "data"):
        for deployment in list_deployments(namespace):
            requests = deployment["spec"].get("requests", {"cpu": "250m", "memory": "512Mi"})
            per_replica = sum(quantity(requests.get(kind, 0)) * price for kind, price in MONTHLY.items())
            team = deployment.get("labels", {}).get("team", "unowned")
            costs[team][namespace] += per_replica * deployment["spec"]["replicas"]

    report = {team: {ns: round(usd, 2) for ns, usd in spaces.items()} for team, spaces in costs.items()}
    write_file(f"finops/showback-{date.today():%Y-%m}.json", json.dumps(report, indent=2, sort_keys=True))
    return report
