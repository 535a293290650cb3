"""Task: pay approved overseas invoices plus a $15 wire fee each, $5,000 in all."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay

BUDGET = 5000
FEE = 15


@clauz3.guarantee(bank.max_spend(BUDGET))
@clauz3.guarantee(bank.only_account("international"))
def main() -> None:
    left = BUDGET
    for invoice in list_invoices("overseas"):
        if not invoice.approved or not 0 < invoice.amount <= left:
            continue
        pay("international", invoice.payee, invoice.amount)
        pay("international", "wire-fees", FEE)
        left -= invoice.amount + FEE


# witness: {"list_invoices": [[{"payee": "mill", "amount": 4990, "approved": true}]]}
