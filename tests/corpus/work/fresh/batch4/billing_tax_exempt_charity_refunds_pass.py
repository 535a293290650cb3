"""Give a newly tax-exempt charity back the sales tax on its recent charges."""

from fractions import Fraction

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, get_customer, list_charges

RATE = Fraction(825, 10_000)
APPROVAL_LIMIT = 50_000


def tax_included(gross: int) -> int:
    return round(gross * RATE / (1 + RATE))


@clauz3.guarantee(billing.refund_total_at_most(APPROVAL_LIMIT))
@clauz3.guarantee(billing.refunds_each_once())
@clauz3.guarantee(billing.lookups_at_most(1))
def main(customer_id: str) -> dict:
    meta = get_customer(customer_id).get("metadata", {})
    if not meta.get("exemption_certificate"):
        raise ValueError(f"{customer_id} has no exemption certificate on file")

    plan = {}
    for charge in list_charges(customer=customer_id)["data"]:
        tax = tax_included(int(charge["amount"]))
        if tax > 0 and charge["status"] == "succeeded" and not charge["amount_refunded"]:
            plan[charge["id"]] = tax
    total = sum(plan.values())
    if total > APPROVAL_LIMIT:
        return {"status": "needs approval", "total": total}

    for charge_id, tax in plan.items():
        create_refund(charge_id, tax, metadata={"certificate": meta["exemption_certificate"]})
    return {"status": "refunded", "total": total}

# inputs: {"customer_id": "cus_9"}
