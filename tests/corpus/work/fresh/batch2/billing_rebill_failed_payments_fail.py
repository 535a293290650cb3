"""Send each customer with failed card payments one invoice that covers them."""

from collections import defaultdict

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_charges

CURRENCIES = ["usd", "eur"]


@clauz3.guarantee(billing.invoices_each_once())
@clauz3.guarantee(billing.only_currencies(CURRENCIES))
@clauz3.guarantee(billing.no_refunds())
def main() -> list:
    charges = list_charges()["data"]
    paid_orders = {c["metadata"].get("order_id") for c in charges if c["status"] == "succeeded"}
    owed = defaultdict(dict)
    for charge in charges:
        order = charge["metadata"].get("order_id")
        if charge["status"] == "failed" and order and order not in paid_orders and charge["currency"] in CURRENCIES:
            owed[charge["customer"], charge["currency"]][order] = charge["amount"]

    links = []
    for (customer, currency), orders in owed.items():
        invoice = create_invoice(customer, sum(orders.values()), currency, "Unpaid orders: " + ", ".join(orders))
        links.append(invoice.get("hosted_invoice_url"))
    return links

# witness: {"list_charges": [{"data": [{"customer": "cus_1", "status": "failed", "currency": "usd", "amount": 2500, "metadata": {"order_id": "o1"}}, {"customer": "cus_1", "status": "failed", "currency": "eur", "amount": 2500, "metadata": {"order_id": "o2"}}]}], "create_invoice": [{"id": "in_1"}, {"id": "in_2"}]}
