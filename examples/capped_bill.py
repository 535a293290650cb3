"""Pay the utilities' invoices, for as long as they fit under a cap."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay

UTILITIES = ["Electric Co", "Water Works"]
CAP = 150


@clauz3.guarantee(bank.max_spend(CAP))
@clauz3.guarantee(bank.only_account("checking"))
@clauz3.guarantee(bank.only_payees(UTILITIES))
@clauz3.guarantee(bank.only_invoices())
def main() -> None:
    spent = 0
    for invoice in list_invoices():
        if invoice.payee in UTILITIES and spent + invoice.amount <= CAP:
            pay("checking", invoice.payee, invoice.amount, invoice.id)
            spent += invoice.amount
    print(f"Paid ${spent}.")
