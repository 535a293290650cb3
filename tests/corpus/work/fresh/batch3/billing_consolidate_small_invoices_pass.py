"""Replace a customer's many small open invoices with a single one."""

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_invoices, void_invoice

SMALL = 2500


@clauz3.guarantee(billing.invoices_at_most(1))
@clauz3.guarantee(billing.voids_each_once())
@clauz3.guarantee(billing.voids_at_most(20))
@clauz3.guarantee(billing.no_refunds())
def main(customer_id: str) -> dict:
    page = list_invoices(status="open", customer=customer_id)
    small = {
        inv["id"]: inv
        for inv in page.get("data", [])
        if inv.get("currency") == "usd" and 0 < inv.get("amount_due", 0) <= SMALL
    }
    oldest = sorted(small.values(), key=lambda inv: inv["created"])[:20]
    if len(oldest) < 2:
        return {"consolidated": 0}

    voided = []
    for inv in oldest:
        if void_invoice(inv["id"]).get("status") == "void":
            voided.append(inv)
    if not voided:
        return {"consolidated": 0}

    total = sum(inv["amount_due"] for inv in voided)
    replaces = ", ".join(inv["id"] for inv in voided)
    new = create_invoice(customer_id, total, description=f"Replaces {replaces}")
    return {"consolidated": len(voided), "invoice": new.get("id"), "total": total}

# inputs: {"customer_id": "cus_1"}
