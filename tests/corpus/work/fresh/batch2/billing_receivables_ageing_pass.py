"""Build the receivables ageing table from open invoices and name the ten largest debtors."""

from collections import Counter
from datetime import datetime, timezone

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import get_customer, list_invoices

BUCKETS = [(0, "current"), (30, "1-30"), (60, "31-60"), (90, "61-90"), (float("inf"), "90+")]


@clauz3.guarantee(billing.lookups_at_most(10))
@clauz3.guarantee(billing.no_voids())
@clauz3.guarantee(billing.no_invoices())
def main() -> dict:
    now = datetime.now(timezone.utc)
    ageing = dict.fromkeys((label for _, label in BUCKETS), 0)
    debtors = Counter()
    cursor = None
    while True:
        page = list_invoices(status="open", starting_after=cursor)
        for invoice in page["data"]:
            due = datetime.fromtimestamp(invoice.get("due_date") or invoice["created"], timezone.utc)
            late = (now - due).days
            ageing[next(label for limit, label in BUCKETS if late <= limit)] += invoice["amount_due"]
            if late > 0:
                debtors[invoice["customer"]] += invoice["amount_due"]
        if not (page.get("has_more") and page["data"]):
            break
        cursor = page["data"][-1]["id"]

    top = [{"name": get_customer(cid).get("name", cid), "owes": cents / 100} for cid, cents in debtors.most_common(10)]
    return {"ageing": ageing, "top_debtors": top}
