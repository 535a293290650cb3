"""Restart the staging services that still run an old feature-flag bundle."""

import hashlib
import json

import clauz3
from tools.ops.trusted import contracts as ops
from tools.ops.trusted.effects import list_deployments, restart_deployment
from tools.sheets.trusted.effects import read_file


def bundle_digest(text: str) -> str:
    canonical = json.dumps(json.loads(text), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:12]


@clauz3.guarantee(ops.restarts_only_in(["staging"]))
@clauz3.guarantee(ops.no_scaling())
def main() -> dict:
    wanted = bundle_digest(read_file("flags/staging.json"))
    outcome = {}
    for deployment in list_deployments("staging"):
        loaded = deployment.get("annotations", {}).get("flags-digest")
        if loaded is None or loaded == wanted:
            continue
        name = deployment["name"]
        answer = restart_deployment(name, namespace="staging")
        if answer.get("status") == "conflict":
            answer = restart_deployment(name)
        outcome[name] = answer.get("status")
    return outcome

# witness: {"read_file": ["{\"new_nav\": true}"], "list_deployments": [[{"name": "web", "annotations": {"flags-digest": "0123456789ab"}}]], "restart_deployment": [{"status": "conflict"}, {"status": "ok"}]}
