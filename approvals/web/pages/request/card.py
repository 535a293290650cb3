"""What a reviewer must see of a request, gathered for the request page and for the admin."""

import json
from typing import Any

from django.contrib.auth.models import User

from approvals.base.layers import catalogue
from approvals.governance.policies import quorum
from approvals.lifecycle.revalidation import digest_matches, obstacle
from approvals.models import Choice, Decision, Message, Request, State
from approvals.web.pages.request import stops
from approvals.web.pages.request.budgets import budgets_of
from approvals.web.pages.request.source import highlighted


def card(request: Request, viewer: User) -> dict[str, Any]:
    fits = digest_matches(request)
    worst = {entry["tool"]: entry for entry in request.worst_case}
    return {
        "approval": request,
        **_review(request, viewer),
        "promises": [each for each in request.guarantees if not each["empty"]],
        "disclaimers": [each for each in request.guarantees if each["empty"]],
        "stops": stops.places(request),
        "promises_at_exit": any(each["at_exit"] for each in request.guarantees),
        "gaps": [_gap(each) for each in request.coverage if each["status"] != "covered"],
        "tools": [{**_tool(each, fits), "worst": worst.get(each)} for each in request.tools],
        "inputs": [
            (name, json.dumps(value, ensure_ascii=False)) for name, value in request.inputs.items()
        ],
        "source_lines": highlighted(request.program),
    }


def _review(request: Request, viewer: User) -> dict[str, Any]:
    """What has been said, and what the viewer can do."""
    made = list(request.decisions.select_related("reviewer").prefetch_related("reviewer__groups"))
    said = [each for each in made if each.choice != Choice.REQUEST_INFO]  # these are in `messages`
    messages = list(request.messages.select_related("reviewer"))
    thread: list[Decision | Message] = [*said, *messages]
    now = quorum.of(request, decisions=made)
    deciding, voted = now.may_answer(viewer), viewer.pk in now.approvals
    unfit = obstacle(request) if request.in_review else None
    budgets = budgets_of(request, now)
    return {
        **budgets,
        "messages_seen": len(messages),
        "thread": sorted(thread, key=lambda each: each.created_at),
        "rejection": next((each for each in made if each.choice == Choice.REJECT), None),
        "override": next((each for each in reversed(made) if each.overrides), None),
        "quorum": now,
        "obstacle": unfit,
        "why_not": now.why_not(viewer),
        "may_answer": deciding,
        "can_decide": request.in_review and deciding,
        "can_withdraw": deciding
        if request.state == State.APPROVED
        else request.in_review and voted,
    }


def _gap(entry: dict[str, Any]) -> dict[str, Any]:
    """A coverage entry, with each missing contract's wording beside its name."""
    contracts = catalogue().contracts
    missing = []
    for name in entry["missing_recommended"]:
        contract = contracts.get(f"{entry['layer']}.{name}")
        missing.append({"name": name, "wording": contract.outline if contract else ""})
    return {**entry, "missing": missing}


def _tool(tool_id: str, fits: bool) -> dict[str, Any]:
    tool = catalogue().tools.get(tool_id)
    if tool is None:
        return {"id": tool_id, "summary": "This tool is no longer installed."}
    # A connected tool's description is its server's claim, and its title the operator's word.
    title = tool.title and f"{tool.title.removesuffix('.')}."
    return {
        "id": tool_id,
        "summary": title or tool.doc.partition("\n\n")[0],
        "reversibility": tool.reversibility,
        # If the layer has changed since the request, its current details may not apply.
        "read_only": tool.read_only and fits,
        "note": catalogue().layers[tool.layer].settings().note if fits else "",
    }
