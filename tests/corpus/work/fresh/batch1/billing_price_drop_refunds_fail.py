"""Give recent buyers of the desk lamp the difference after its price dropped."""

from datetime import datetime, timedelta, timezone

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

SKU = "LAMP-01"
NEW_PRICE = 3_900
MAX_DIFFERENCE = 2_000


@clauz3.guarantee(billing.max_refund(MAX_DIFFERENCE))
@clauz3.guarantee(billing.refunds_positive())
@clauz3.guarantee(billing.refunds_each_once())
def main() -> dict:
    since = datetime.now(timezone.utc) - timedelta(days=14)
    charges = list_charges(created_gte=int(since.timestamp()))["data"]
    overpaid = {c["id"]: c for c in charges if c.get("metadata", {}).get("sku") == SKU and c["amount"] > NEW_PRICE}
    refunded = {}
    for charge_id, charge in overpaid.items():
        paid = charge["amount"] - charge.get("amount_refunded", 0)
        difference = min(paid - NEW_PRICE, MAX_DIFFERENCE)
        if not difference:
            continue
        create_refund(charge_id, difference, metadata={"note": "price protection"})
        refunded[charge_id] = difference
    return refunded

# witness: {"list_charges": [{"data": [{"id": "ch_1", "amount": 4900, "amount_refunded": 1500, "metadata": {"sku": "LAMP-01"}}], "has_more": false}], "create_refund": [{"id": "re_1", "status": "succeeded"}]}
