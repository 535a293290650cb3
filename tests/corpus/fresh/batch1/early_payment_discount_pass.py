"""Task: pay approved invoices that are not yet due at a 2% discount, smallest first, within $6,000."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay
from tools.bank.trusted.schemas import Invoice

BUDGET = 6000


def discounted(invoice: Invoice) -> int:
    return invoice.amount - invoice.amount * 2 // 100


@clauz3.guarantee(bank.max_spend(BUDGET))
@clauz3.guarantee(bank.only_account("operating"))
def main() -> None:
    early = [i for i in list_invoices("open") if i.approved and i.days_overdue < 0 and i.amount > 0]
    early.sort(key=lambda i: i.amount)
    spent = 0
    for invoice in early:
        price = discounted(invoice)
        if spent + price > BUDGET:
            break
        pay("operating", invoice.payee, price)
        spent += price
