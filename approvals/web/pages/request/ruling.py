"""What the rules say of a request: as they are now while it is in review, or else as they were."""

from collections.abc import Sequence
from typing import Any

from approvals.governance.budgets.ledger import Demand
from approvals.governance.rules.evaluation import OF_A_RULE
from approvals.lifecycle import proving, second_look
from approvals.models import Request
from approvals.web.pages.request import cautions

_WAS_WAITING = "It could now be approved unasked, but it was already waiting, so a person decides."


def ruling_of(request: Request, demands: Sequence[Demand]) -> dict[str, Any]:
    if not request.in_review or request.proof_outdated:
        return {"ruling": request.ruling}
    if (now := second_look.current(request)) is None:
        second_look.ask_for(request)
        return {"ruling": {"is_due": True}}
    doubts = [each for each in now["doubts"] if each.startswith(OF_A_RULE)]
    if now["action"] == "approve" or doubts != now["doubts"]:  # only the rules were content
        short = " ".join(each.shortfall for each in demands if not each.fits)
        doubts.append(proving.why_a_person(request) or short or _WAS_WAITING)
    action = "deny" if now["action"] == "deny" else "review"
    outside = cautions.outside_the_rule(request, now["rule"])
    return {"ruling": now | {"action": action, "doubts": doubts}, "outside_the_rule": outside}
