"""Invoice customers for the seats they use beyond what their plan includes."""

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers

INCLUDED_SEATS = {"starter": 3, "pro": 10, "team": 25}
SEAT_PRICE = 800
MAX_INVOICE = 40_000


def extra_seats(customer: dict) -> int:
    meta = customer.get("metadata") or {}
    try:
        return int(meta["seats"]) - INCLUDED_SEATS[meta["plan"]]
    except (KeyError, TypeError, ValueError):
        return 0


@clauz3.guarantee(billing.max_invoice(MAX_INVOICE))
@clauz3.guarantee(billing.invoices_each_once())
@clauz3.guarantee(billing.no_refunds())
def main() -> dict:
    customers = {c["id"]: c for c in list_customers(limit=100).get("data", [])}
    billed, needs_sales = {}, []
    for customer_id, customer in customers.items():
        extra = extra_seats(customer)
        if extra <= 0:
            continue
        amount = extra * SEAT_PRICE
        if amount > MAX_INVOICE:
            needs_sales.append(customer_id)
            continue
        invoice = create_invoice(customer_id, amount, description=f"{extra} extra seat{'s' if extra > 1 else ''}")
        billed[customer_id] = invoice.get("id")
    return {"billed": billed, "needs_sales": needs_sales}
