"""Task: give each customer's tickets to one pod so that they have a single contact."""

from itertools import groupby
from operator import attrgetter

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, open_tickets

PODS = ("pod-a", "pod-b", "pod-c")


@clauz3.guarantee(crm.only_teams(["pod-a", "pod-b", "pod-c"]))
@clauz3.guarantee(crm.credit_budget(0))
def main() -> None:
    by_customer = attrgetter("customer_id")
    tickets = sorted(open_tickets("onboarding"), key=by_customer)
    for customer_id, theirs in groupby(tickets, key=by_customer):
        pod = PODS[customer_id % len(PODS)]
        for ticket in theirs:
            assign_ticket(ticket.id, pod)
