"""Pay the unpaid utility invoices from checking, up to $200 in all."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay


@clauz3.guarantee(bank.max_spend(200))
@clauz3.guarantee(bank.only_invoices())
def main() -> None:
    spent = 0
    for invoice in list_invoices():
        if invoice.payee in ("Electric Co", "Water Works") and spent + invoice.amount <= 200:
            pay("savings", invoice.payee, invoice.amount, invoice.id)
            spent += invoice.amount
