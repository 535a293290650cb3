"""Task: close up to 40 tickets that are only automatic replies."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import close_ticket, open_tickets

PREFIXES = ("out of office", "automatic reply", "undeliverable")


@clauz3.guarantee(crm.closes_each_once())
@clauz3.guarantee(crm.closes_at_most(40))
def main() -> None:
    ids = [t.id for t in open_tickets("inbox") if t.subject.lower().startswith(PREFIXES)]
    for ticket_id in list(dict.fromkeys(ids))[:40]:
        close_ticket(ticket_id, "Automatic reply")
