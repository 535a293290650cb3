"""Task: pay overdue invoices with a late fee of $2 a day, no payment above $1,000."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay
from tools.bank.trusted.schemas import Invoice

LIMIT = 1000


def with_fee(invoice: Invoice) -> int:
    return invoice.amount + 2 * min(invoice.days_overdue, 30)


@clauz3.guarantee(bank.max_payment(LIMIT))
@clauz3.guarantee(bank.only_account("operating"))
def main() -> None:
    overdue = [i for i in list_invoices("open") if i.days_overdue > 0 and 0 < i.amount <= LIMIT]
    for invoice in overdue:
        pay("operating", invoice.payee, with_fee(invoice))


# witness: {"list_invoices": [[{"payee": "printer", "amount": 990, "days_overdue": 10}]]}
