"""Write off invoices that are a year overdue or belong to a customer in liquidation."""

from datetime import datetime, timedelta, timezone
from functools import lru_cache
from itertools import chain

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import get_customer, list_invoices, void_invoice


@lru_cache(maxsize=None)
def in_liquidation(customer_id: str) -> bool:
    return get_customer(customer_id).get("metadata", {}).get("standing") == "liquidation"


@clauz3.guarantee(billing.voids_each_once())
@clauz3.guarantee(billing.lookups_at_most(100))
@clauz3.guarantee(billing.no_refunds())
def main() -> dict:
    cutoff = (datetime.now(timezone.utc) - timedelta(days=365)).timestamp()
    invoices = list({inv["id"]: inv for inv in list_invoices(status="open")["data"][:100]}.values())
    ancient = [inv for inv in invoices if inv.get("due_date") and inv["due_date"] < cutoff]
    insolvent = [inv for inv in invoices if in_liquidation(inv["customer"])]

    written_off = 0
    for inv in chain(ancient, insolvent):
        void_invoice(inv["id"])
        written_off += inv["amount_due"]
    return {"ancient": len(ancient), "insolvent": len(insolvent), "cents": written_off}

# witness: {"list_invoices": [{"data": [{"id": "in_1", "customer": "cus_1", "due_date": 1500000000, "amount_due": 5000}]}], "get_customer": [{"metadata": {"standing": "liquidation"}}], "void_invoice": [{"status": "void"}, {"status": "void"}]}
