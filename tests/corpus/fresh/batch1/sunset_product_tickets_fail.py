"""Task: close the tickets about the retired fax gateway in both queues, each once."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import close_ticket, open_tickets


@clauz3.guarantee(crm.closes_each_once())
def main() -> None:
    for queue in ("support", "billing"):
        done = set()
        for ticket in open_tickets(queue):
            if "fax" in ticket.subject.lower() and ticket.id not in done:
                close_ticket(ticket.id, "The fax gateway has been retired.")
                done.add(ticket.id)


# witness: {"open_tickets": [[{"id": 7, "subject": "fax"}], [{"id": 7, "subject": "fax"}]]}
