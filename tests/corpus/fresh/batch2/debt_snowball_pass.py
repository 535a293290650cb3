"""Task: put up to $700 towards the loans, smallest first, with a part payment on the last."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, list_invoices, pay


@clauz3.guarantee(bank.max_spend(700))
@clauz3.guarantee(bank.only_account("checking"))
def main() -> None:
    available = min(700, balance("checking"))
    debts = sorted((inv.amount, inv.payee) for inv in list_invoices("loans") if inv.amount > 0)
    while debts and available > 0:
        owed, lender = debts.pop(0)
        payment = min(owed, available)
        pay("checking", lender, payment)
        available -= payment
