"""Task: tell the support lead which urgent ticket has waited longest."""

import clauz3
from tools.crm.trusted.effects import open_tickets
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email


@clauz3.guarantee(emails.only(["support-lead@example.com"]))
@clauz3.guarantee(emails.at_most(1))
def main() -> None:
    tickets = open_tickets("support")
    if not tickets:
        return
    oldest = max((t for t in tickets if t.priority >= 4), key=lambda t: t.age_days)
    send_email("support-lead@example.com", f"Longest urgent wait: {oldest.subject[:80]}")


# witness: {"open_tickets": [[{"id": 1, "priority": 2}]]}
