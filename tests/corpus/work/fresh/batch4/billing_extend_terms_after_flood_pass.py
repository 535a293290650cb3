"""Reissue open invoices with sixty more days for customers in the flooded postcodes."""

from datetime import timedelta
from fnmatch import fnmatchcase

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers, list_invoices, void_invoice

AFFECTED = ("YO1 *", "YO10 *", "HU[1-9] *")
GRACE = int(timedelta(days=60).total_seconds())


@clauz3.guarantee(billing.voids_at_most(40))
@clauz3.guarantee(billing.invoices_at_most(40))
@clauz3.guarantee(billing.only_currencies(["gbp"]))
def main() -> dict:
    flooded = set()
    for customer in list_customers()["data"]:
        postcode = customer.get("metadata", {}).get("postcode", "").upper()
        if any(fnmatchcase(postcode, pattern) for pattern in AFFECTED):
            flooded.add(customer["id"])

    candidates = (
        inv
        for inv in list_invoices(status="open")["data"]
        if inv["customer"] in flooded and inv["currency"] == "gbp" and inv.get("due_date")
    )
    replaced = {}
    for position, old in enumerate(candidates):
        if position >= 40:
            break
        new = create_invoice(
            customer=old["customer"],
            amount=old["amount_due"],
            currency=old["currency"],
            description=f"Extended terms, replaces {old['id']}",
            due_date=old["due_date"] + GRACE,
        )
        void_invoice(old["id"])
        replaced[old["id"]] = new["id"]
    return replaced
