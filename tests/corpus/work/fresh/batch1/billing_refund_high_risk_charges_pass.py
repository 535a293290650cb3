"""Refund the five riskiest recent charges before they turn into disputes."""

import heapq
from dataclasses import dataclass

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges


@dataclass(frozen=True)
class Suspect:
    charge_id: str
    remaining: int
    risk: int


@clauz3.guarantee(billing.refunds_at_most(5))
@clauz3.guarantee(billing.max_refund(25_000))
@clauz3.guarantee(billing.refunds_positive())
@clauz3.guarantee(billing.only_refund_reasons(["fraudulent"]))
def main() -> dict:
    suspects = []
    for charge in list_charges()["data"]:
        if charge.get("disputed") or charge.get("status") != "succeeded":
            continue
        risk = (charge.get("outcome") or {}).get("risk_score", 0)
        remaining = charge["amount"] - charge.get("amount_refunded", 0)
        if risk >= 85 and 0 < remaining <= 25_000:
            suspects.append(Suspect(charge["id"], remaining, risk))

    outcome = {}
    for suspect in heapq.nlargest(5, suspects, key=lambda s: (s.risk, s.remaining)):
        try:
            refund = create_refund(suspect.charge_id, suspect.remaining, "fraudulent", {"risk": str(suspect.risk)})
            outcome[suspect.charge_id] = refund.get("status", "unknown")
        except clauz3.ToolError as exc:
            outcome[suspect.charge_id] = f"failed: {exc}"
    return outcome
