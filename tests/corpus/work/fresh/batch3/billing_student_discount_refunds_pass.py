"""Give students the 20% discount that checkout failed to apply this term."""

import re
from datetime import datetime, timezone
from decimal import ROUND_HALF_UP, Decimal

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

ACADEMIC = re.compile(r"@[\w.-]+\.(edu|ac\.[a-z]{2})$", re.IGNORECASE)
TERM_START = datetime(2025, 9, 1, tzinfo=timezone.utc)


def discount(amount: int) -> int:
    return int((Decimal(amount) * Decimal("0.20")).quantize(Decimal(1), rounding=ROUND_HALF_UP))


@clauz3.guarantee(billing.max_refund(4000))
@clauz3.guarantee(billing.refunds_positive())
@clauz3.guarantee(billing.refunds_each_once())
def main() -> dict:
    refunded, needs_review = {}, []
    for charge in list_charges(created_gte=int(TERM_START.timestamp()))["data"]:
        if charge["id"] in refunded or charge.get("amount_refunded"):
            continue
        if charge["status"] != "succeeded" or not ACADEMIC.search(charge.get("receipt_email") or ""):
            continue
        cents = discount(charge["amount"])
        if cents > 4000:
            needs_review.append(charge["id"])
        elif cents > 0:
            create_refund(charge["id"], cents, metadata={"campaign": "student-discount"})
            refunded[charge["id"]] = cents
    return {"refunded": refunded, "needs_review": needs_review}
