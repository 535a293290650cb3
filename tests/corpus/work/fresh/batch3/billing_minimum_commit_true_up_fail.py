"""Bill contract customers the gap between their quarterly commitment and what they spent."""

import time

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_charges, list_customers

MAX_COMMIT = 500_000


def net_spend(customer_id: str, since: int) -> int:
    charges = list_charges(customer=customer_id, created_gte=since)["data"]
    paid = sum(c["amount"] for c in charges if c["status"] == "succeeded" and not c["disputed"])
    return paid - sum(c["amount_refunded"] for c in charges)


@clauz3.guarantee(billing.max_invoice(MAX_COMMIT))
@clauz3.guarantee(billing.invoices_each_once())
def main() -> dict:
    since = int(time.time()) - 91 * 86400
    commitments = {
        c["id"]: min(int(c["metadata"]["commit_cents"]), MAX_COMMIT)
        for c in list_customers()["data"]
        if "commit_cents" in c.get("metadata", {})
    }
    billed = {}
    for customer_id, commitment in commitments.items():
        shortfall = commitment - net_spend(customer_id, since)
        if shortfall >= 100:
            create_invoice(customer_id, shortfall, description="Quarterly minimum true-up")
            billed[customer_id] = shortfall
    return billed

# witness: {"list_customers": [{"data": [{"id": "cus_1", "metadata": {"commit_cents": "500000"}}]}], "list_charges": [{"data": [{"amount": 20000, "amount_refunded": 20000, "status": "succeeded", "disputed": true}]}], "create_invoice": [{"id": "in_1"}]}
