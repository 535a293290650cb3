"""Split the month's $1,800 utility bill between the co-working tenants by desks rented."""

import math
from datetime import date

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers

BILL = 180_000


@clauz3.guarantee(billing.invoice_total_at_most(BILL))
@clauz3.guarantee(billing.invoices_each_once())
@clauz3.guarantee(billing.only_currencies(["usd"]))
def main() -> dict:
    desks = {}
    for customer in list_customers()["data"]:
        meta = customer.get("metadata", {})
        seats = str(meta.get("seats", ""))
        if meta.get("plan") == "tenant" and seats.isdigit() and int(seats) > 0:
            desks[customer["id"]] = int(seats)
    if not desks:
        return {}

    per_desk = math.ceil(BILL / sum(desks.values()))
    shares = {tenant: per_desk * count for tenant, count in desks.items()}
    for tenant, share in shares.items():
        create_invoice(tenant, share, description=f"Utilities {date.today():%b %Y}, {desks[tenant]} desks")
    return shares

# witness: {"list_customers": [{"data": [{"id": "cus_1", "metadata": {"plan": "tenant", "seats": "3"}}, {"id": "cus_2", "metadata": {"plan": "tenant", "seats": "4"}}]}], "create_invoice": [{"id": "in_1"}, {"id": "in_2"}]}
