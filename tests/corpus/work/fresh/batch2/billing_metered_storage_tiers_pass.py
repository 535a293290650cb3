"""Bill last month's storage on tiered prices, only if the whole run stays under $10,000."""

from datetime import date, timedelta

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers

TIERS = [(50, 0), (450, 12), (None, 8)]  # gigabytes in the tier, cents per gigabyte
RUN_LIMIT = 1_000_000


def price(gigabytes: float) -> int:
    cents = 0.0
    for size, rate in TIERS:
        used = gigabytes if size is None else min(gigabytes, size)
        cents += used * rate
        gigabytes -= used
    return round(cents)


@clauz3.guarantee(billing.invoice_total_at_most(RUN_LIMIT))
@clauz3.guarantee(billing.only_currencies(["usd"]))
@clauz3.guarantee(billing.no_voids())
def main() -> dict:
    period = (date.today().replace(day=1) - timedelta(days=1)).strftime("%B %Y")
    drafts = []
    for customer in list_customers()["data"]:
        amount = price(float(customer.get("metadata", {}).get("storage_gb") or 0))
        if amount >= 50:
            drafts.append({"customer": customer["id"], "amount": amount, "description": f"Storage, {period}"})

    total = sum(draft["amount"] for draft in drafts)
    if total > RUN_LIMIT:
        raise RuntimeError(f"run comes to ${total / 100:,.2f}; needs sign-off from finance")
    return {"invoices": [create_invoice(**draft)["id"] for draft in drafts], "total": total}
