"""Task: pay a 10% deposit on the cheapest approved roofing quote of $12,000 or less."""

import math

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices, pay
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(bank.payments_at_most(1))
@clauz3.guarantee(bank.max_payment(1200))
@clauz3.guarantee(emails.only(["owner@example.com"]))
def main() -> None:
    quotes = [q for q in list_invoices("quote") if q.approved and 0 < q.amount <= 12_000]
    cheapest = min(quotes, key=lambda q: q.amount, default=None)
    if cheapest is None:
        send_email("owner@example.com", "No roofing quote is acceptable yet.")
        return
    deposit = math.ceil(cheapest.amount / 10)
    pay("house", cheapest.payee, deposit)
    send_email("owner@example.com", f"Paid {cheapest.payee} ${deposit:,} of ${cheapest.amount:,}.")
