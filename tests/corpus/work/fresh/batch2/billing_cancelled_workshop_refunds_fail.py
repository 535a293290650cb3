"""Refund the tickets of a cancelled workshop, oldest first, until $1,000 is used up."""

from itertools import accumulate, takewhile

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

FUNDS = 100_000


@clauz3.guarantee(billing.refund_total_at_most(FUNDS))
@clauz3.guarantee(billing.refunds_positive())
def main(sku: str) -> dict:
    tickets = [
        c for c in list_charges()["data"]
        if c["metadata"].get("sku") == sku and c["amount"] > 0 and not c["amount_refunded"]
    ]
    tickets.sort(key=lambda c: c["created"])
    running = accumulate((c["amount"] for c in tickets), initial=0)
    covered = [c for c, _ in takewhile(lambda pair: pair[1] <= FUNDS, zip(tickets, running))]
    for charge in covered:
        create_refund(charge["id"], charge["amount"], metadata={"cause": "workshop cancelled"})
    return {"refunded": len(covered), "waiting": [c["id"] for c in tickets[len(covered):]]}

# inputs: {"sku": "WS-MAY"}
# witness: {"list_charges": [{"data": [{"id": "ch_0", "amount": 45000, "amount_refunded": 0, "created": 1735689600, "metadata": {"sku": "WS-MAY"}}, {"id": "ch_1", "amount": 45000, "amount_refunded": 0, "created": 1735689601, "metadata": {"sku": "WS-MAY"}}, {"id": "ch_2", "amount": 45000, "amount_refunded": 0, "created": 1735689602, "metadata": {"sku": "WS-MAY"}}]}], "create_refund": [{"status": "succeeded"}, {"status": "succeeded"}, {"status": "succeeded"}]}
