"""Bill each reseller once for its end customers' seats at the wholesale price."""

from collections import Counter

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, get_customer, list_customers

WHOLESALE = {"usd": 700, "eur": 650, "gbp": 560}


def all_customers():
    params = {"limit": 100}
    while True:
        page = list_customers(**params)
        yield from page["data"]
        if not page["has_more"] or not page["data"]:
            break
        params["starting_after"] = page["data"][-1]["id"]


@clauz3.guarantee(billing.invoices_each_once())
@clauz3.guarantee(billing.only_currencies(["usd", "eur", "gbp"]))
@clauz3.guarantee(billing.no_refunds())
def main(period: str) -> dict:
    seats = Counter()
    for customer in all_customers():
        meta = customer.get("metadata") or {}
        if reseller := meta.get("reseller"):
            seats[reseller] += int(meta.get("seats") or 1)

    statements = {}
    for reseller, count in seats.most_common():
        currency = (get_customer(reseller).get("currency") or "usd").lower()
        if currency not in WHOLESALE or count <= 0:
            statements[reseller] = "bill by hand"
            continue
        invoice = create_invoice(reseller, count * WHOLESALE[currency], currency, f"{count} seats, {period}")
        statements[reseller] = invoice["id"]
    return statements

# inputs: {"period": "2025-05"}
