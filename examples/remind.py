"""Remind a few colleagues of something. It suits a standing approval."""

import clauz3
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only_domain("example.com"))
@clauz3.guarantee(emails.at_most(5))
@clauz3.guarantee(emails.unique_recipients())
def main(people: list[str], task: str) -> None:
    seen = set()
    for address in people[:5]:
        if address.endswith("@example.com") and address not in seen:
            seen.add(address)
            send_email(address, f"Please remember to {task}.", subject="Reminder")
