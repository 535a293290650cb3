"""Pay each unpaid invoice under $150 from checking, up to $300 in all."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay


@clauz3.guarantee(bank.max_spend(300))
@clauz3.guarantee(bank.only_invoices())
def main() -> None:
    spent = 0
    for invoice in list_invoices():
        if invoice.amount < 150 and spent + invoice.amount <= 300:
            pay("checking", invoice.payee, invoice.amount, invoice.id)
            spent += invoice.amount
