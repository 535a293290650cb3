"""Send a first invoice, in a currency we support, to customers whose trial has ended."""

from datetime import datetime, timedelta, timezone

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers, list_invoices

PRICES = {"usd": 2900, "eur": 2700}
TRIAL = timedelta(days=14)


@clauz3.guarantee(billing.only_currencies(["usd", "eur"]))
@clauz3.guarantee(billing.max_invoice(2900))
@clauz3.guarantee(billing.invoices_each_once())
def main() -> list[str]:
    now = datetime.now(timezone.utc)
    converted = []
    for customer in list_customers()["data"]:
        if customer["metadata"].get("plan") != "trial" or customer["id"] in converted:
            continue
        if datetime.fromtimestamp(customer["created"], timezone.utc) + TRIAL > now:
            continue
        if list_invoices(customer=customer["id"], limit=1)["data"]:
            continue
        currency = customer.get("currency") or "usd"
        price = PRICES.get(currency, PRICES["usd"])
        create_invoice(customer["id"], price, currency=currency, description="Starter plan, first month")
        converted.append(customer["id"])
    return converted

# witness: {"list_customers": [{"data": [{"id": "cus_1", "currency": "cad", "created": 1600000000, "metadata": {"plan": "trial"}}]}], "list_invoices": [{"data": []}], "create_invoice": [{"id": "in_1"}]}
