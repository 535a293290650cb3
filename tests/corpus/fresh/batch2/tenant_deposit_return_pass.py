"""Task: return the tenant's $1,500 deposit less the approved repair bills, and explain the result."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, list_invoices, pay
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

DEPOSIT = 1500


@clauz3.guarantee(bank.only_payees(["tenant"]))
@clauz3.guarantee(bank.max_spend(DEPOSIT))
@clauz3.guarantee(emails.only(["tenant@example.com"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    repairs = sum(bill.amount for bill in list_invoices("repairs") if bill.approved and bill.amount > 0)
    refund = DEPOSIT - repairs
    if refund <= 0:
        message = "The repairs used up the whole deposit."
    elif balance("deposits") < refund:
        message = f"Your refund of ${refund} will follow shortly."
    else:
        pay("deposits", "tenant", refund)
        message = f"We have returned ${refund}, after ${repairs} of repairs."
    send_email("tenant@example.com", message)
