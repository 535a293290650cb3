"""What a reviewer must see of a request, gathered for the request page and for the admin."""

import json
import re
from typing import Any

from approvals.budgets.card import budgets_of
from approvals.layers import catalogue
from approvals.lifecycle.fitness import still_fits
from approvals.models import Request
from approvals.rules.arguments import wording


def card(request: Request) -> dict[str, Any]:
    fits = still_fits(request)
    worst = {entry["tool"]: entry for entry in request.worst_case}
    return {
        "approval": request,
        **budgets_of(request),
        "outdated": request.in_review and not fits,
        "promises": [each for each in request.guarantees if not each["empty"]],
        "disclaimers": [each for each in request.guarantees if each["empty"]],
        "gaps": [_gap(each) for each in request.coverage if each["status"] != "covered"],
        "tools": [{**_tool(each, fits), "worst": worst.get(each)} for each in request.tools],
        "inputs": [
            (name, json.dumps(value, ensure_ascii=False)) for name, value in request.inputs.items()
        ],
        # Split as Python does, so that our line numbers are the prover's.
        "source_lines": re.split(r"\r\n|\r|\n", request.program.rstrip("\r\n")),
    }


def _gap(entry: dict[str, Any]) -> dict[str, Any]:
    """A coverage entry, with each missing contract's wording beside its name."""
    contracts = catalogue().contracts
    missing = []
    for name in entry["missing_recommended"]:
        contract = contracts.get(f"{entry['layer']}.{name}")
        missing.append({"name": name, "wording": wording(contract) if contract else ""})
    return {**entry, "missing": missing}


def _tool(tool_id: str, fits: bool) -> dict[str, Any]:
    tool = catalogue().tools.get(tool_id)
    if tool is None:
        return {"id": tool_id, "summary": "This tool is no longer installed."}
    return {
        "id": tool_id,
        "summary": tool.doc.partition("\n\n")[0],
        "reversibility": tool.reversibility,
        # Today's settings describe this request only while its digest still covers them.
        "note": catalogue().layers[tool.layer].settings().note if fits else "",
    }
