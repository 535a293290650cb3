"""Void open invoices raised in the wrong currency and reissue them at this month's rate."""

from fractions import Fraction
from functools import lru_cache

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, get_customer, list_invoices, void_invoice

RATES = {("usd", "eur"): Fraction(92, 100), ("usd", "gbp"): Fraction(79, 100), ("eur", "usd"): Fraction(109, 100)}


@lru_cache(maxsize=None)
def home_currency(customer_id: str):
    return get_customer(customer_id).get("currency")


@clauz3.guarantee(billing.only_currencies(["usd", "eur", "gbp"]))
@clauz3.guarantee(billing.lookups_at_most(30))
@clauz3.guarantee(billing.voids_at_most(30))
@clauz3.guarantee(billing.no_refunds())
def main() -> list:
    reissued = []
    for invoice in list_invoices(status="open", limit=30)["data"][:30]:
        target = home_currency(invoice["customer"])
        pair = (invoice["currency"], target)
        if pair not in RATES:
            continue
        if void_invoice(invoice["id"]).get("status") != "void":
            continue
        new = create_invoice(
            customer=invoice["customer"],
            amount=round(invoice["amount_due"] * RATES[pair]),
            currency=target,
            description=f"Replaces {invoice['id']}",
            due_date=invoice.get("due_date"),
        )
        reissued.append((invoice["id"], new["id"]))
    return reissued
