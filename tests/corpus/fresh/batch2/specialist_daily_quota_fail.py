"""Task: give the database team at most five tickets from the two queues, and the rest to general support."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, open_tickets


def route(queue: str, quota: int) -> None:
    for ticket in open_tickets(queue):
        if "database" in ticket.subject.lower() and quota > 0:
            assign_ticket(ticket.id, "database")
            quota -= 1
        else:
            assign_ticket(ticket.id, "general")


@clauz3.guarantee(crm.only_teams(["database", "general"]))
@clauz3.guarantee(crm.assigns_at_most("database", 5))
def main() -> None:
    quota = 5
    route("web", quota)
    route("phone", quota)


# witness: {"open_tickets": [[{"id": 1, "subject": "database"}, {"id": 2, "subject": "database"}, {"id": 3, "subject": "database"}], [{"id": 4, "subject": "database"}, {"id": 5, "subject": "database"}, {"id": 6, "subject": "database"}]]}
