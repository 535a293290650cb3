"""Task: combine each vendor's approved invoices into one transfer, skipping totals over $2,500; spend $10,000 at most."""

from collections import defaultdict

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay


@clauz3.guarantee(bank.unique_payees())
@clauz3.guarantee(bank.max_payment(2500))
@clauz3.guarantee(bank.max_spend(10_000))
def main() -> None:
    owed = defaultdict(int)
    for invoice in list_invoices("open"):
        if invoice.approved:
            owed[invoice.payee] += invoice.amount

    remaining = 10_000
    for vendor, total in sorted(owed.items()):
        if 0 < total <= min(2500, remaining):
            pay("payables", vendor, total)
            remaining -= total
