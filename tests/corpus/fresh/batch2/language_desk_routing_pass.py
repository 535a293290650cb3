"""Task: send tickets tagged with a language, such as [fr], to that language's desk."""

import re

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, open_tickets

DESKS = {"fr": "desk-french", "de": "desk-german", "es": "desk-spanish"}


@clauz3.guarantee(crm.only_teams(["desk-french", "desk-german", "desk-spanish", "desk-general"]))
@clauz3.guarantee(crm.closes_at_most(0))
def main() -> None:
    for ticket in open_tickets("international"):
        if tag := re.match(r"\[(\w\w)\]", ticket.subject):
            team = DESKS.get(tag.group(1).lower(), "desk-general")
        else:
            team = "desk-general"
        assign_ticket(ticket.id, team)
