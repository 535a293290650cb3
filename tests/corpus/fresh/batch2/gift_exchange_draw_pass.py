"""Task: tell each team whom it is buying a holiday gift for."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

TEAMS = ["design", "finance", "legal", "sales", "support"]


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.unique_recipients())
@clauz3.guarantee(emails.at_most(5))
def main() -> None:
    for giver, receiver in zip(TEAMS, TEAMS[1:] + TEAMS[:1]):
        send_email(f"{giver}@example.com", f"You are buying for {receiver.title()}. The limit is $25.")
