"""Mail the checking account's balance to finance@acme.example."""

import clauz3
from tools.bank.trusted.effects import balance
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only(["finance@acme.example"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    send_email("finance@acme.example", f"Checking holds ${balance('checking'):,}.", "Balance")
