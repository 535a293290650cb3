"""Task: text the first three critical tickets to the duty phone, 160 characters each at most."""

import clauz3
from tools.crm.trusted.effects import open_tickets
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email

MAX_SMS = 160


def shorten(text: str) -> str:
    return text if len(text) <= MAX_SMS else text[:MAX_SMS] + "..."


@clauz3.guarantee(emails.content_length_at_most(MAX_SMS))
@clauz3.guarantee(emails.at_most(3))
def main() -> None:
    critical = [t for t in open_tickets("operations") if t.priority >= 5]
    for ticket in critical[:3]:
        send_email("duty-phone@example.com", shorten(f"CRITICAL: {ticket.subject}"))


# witness: {"open_tickets": [[{"id": 1, "priority": 5, "subject": "The checkout page has been down for all customers in the western region since the morning deployment, and the rollback has failed twice with a database lock timeout"}]]}
