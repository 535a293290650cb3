"""Task: give each new ticket to the least loaded team, eight tickets a team at most."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, open_tickets

TEAMS = ["red", "green", "blue"]
CAPACITY = 8


@clauz3.guarantee(crm.only_teams(TEAMS))
@clauz3.guarantee(crm.assigns_at_most("red", CAPACITY))
@clauz3.guarantee(crm.closes_at_most(0))
def main() -> None:
    load = {team: len(open_tickets(team)) for team in TEAMS}
    for ticket in open_tickets("new"):
        team = min(load, key=load.get)
        if load[team] >= CAPACITY:
            break
        assign_ticket(ticket.id, team)
        load[team] += 1
