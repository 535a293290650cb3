"""Report net revenue per month and currency from the latest charges, changing nothing."""

from collections import Counter, defaultdict
from datetime import datetime, timezone
from decimal import Decimal

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import list_charges

MAX_PAGES = 8
ZERO_DECIMAL = {"jpy", "krw"}


@clauz3.guarantee(billing.charge_pages_at_most(MAX_PAGES))
@clauz3.guarantee(billing.no_refunds())
@clauz3.guarantee(billing.no_invoices())
def main() -> dict:
    revenue = defaultdict(Counter)
    params = {"limit": 100}
    pages, has_more = 0, True
    while has_more and pages < MAX_PAGES:
        page = list_charges(**params)
        pages += 1
        for charge in page["data"]:
            if charge["status"] == "succeeded":
                month = datetime.fromtimestamp(charge["created"], tz=timezone.utc).strftime("%Y-%m")
                revenue[month][charge["currency"]] += charge["amount"] - charge.get("amount_refunded", 0)
            params["starting_after"] = charge["id"]
        has_more = bool(page.get("has_more"))

    report = {
        month: {cur: str(Decimal(total) / (1 if cur in ZERO_DECIMAL else 100)) for cur, total in totals.most_common()}
        for month, totals in sorted(revenue.items())
    }
    return {"months": report, "truncated": has_more}
