"""Task: warn the treasurer if the three accounts together cannot cover the approved invoices."""

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, list_invoices
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

ACCOUNTS = ("operating", "reserve", "payroll")


@clauz3.guarantee(bank.no_payments())
@clauz3.guarantee(emails.only(["treasurer@example.com"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    funds = {account: balance(account) for account in ACCOUNTS}
    due = [inv.amount for inv in list_invoices("open") if inv.approved]
    if sum(due) > sum(funds.values()):
        fullest = max(funds, key=funds.get)
        send_email(
            "treasurer@example.com",
            f"We cannot cover the {len(due)} approved invoices. The fullest account is {fullest}.",
        )
