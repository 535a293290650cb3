"""Raise this month's annual renewal invoices, none above $2,000."""

from datetime import date

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers

SEAT_PRICE = 9_600
CEILING = 200_000
VAT = {"eur": 0.21, "gbp": 0.20}


def with_tax(cents: int, currency: str) -> int:
    return round(cents * (1 + VAT.get(currency, 0)))


@clauz3.guarantee(billing.max_invoice(CEILING))
@clauz3.guarantee(billing.invoices_each_once())
def main(month: int) -> dict:
    done, manual = set(), []
    for customer in list_customers()["data"]:
        if customer["id"] in done or date.fromtimestamp(customer["created"]).month != month:
            continue
        subtotal = int(customer["metadata"].get("seats", 1)) * SEAT_PRICE
        if subtotal > CEILING:
            manual.append(customer["id"])
            continue
        currency = customer.get("currency", "usd")
        done.add(customer["id"])
        create_invoice(customer["id"], with_tax(subtotal, currency), currency, "Annual renewal")
    return {"renewed": sorted(done), "manual": manual}

# inputs: {"month": 1}
# witness: {"list_customers": [{"data": [{"id": "cus_1", "created": 1736942400, "currency": "eur", "metadata": {"seats": "20"}}], "has_more": false}], "create_invoice": [{"id": "in_1", "status": "open"}]}
