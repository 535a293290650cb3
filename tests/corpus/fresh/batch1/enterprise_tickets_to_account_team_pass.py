"""Task: hand enterprise customers' tickets to account management, twelve at most, and the overflow to tier 2."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import assign_ticket, list_customers, open_tickets


@clauz3.guarantee(crm.only_segments(["enterprise"]))
@clauz3.guarantee(crm.only_teams(["accounts", "tier2"]))
@clauz3.guarantee(crm.assigns_at_most("accounts", 12))
def main() -> None:
    enterprise = {c.id for c in list_customers("enterprise")}
    theirs = sorted(
        (t for t in open_tickets("support") if t.customer_id in enterprise),
        key=lambda t: (-t.priority, -t.age_days),
    )
    for position, ticket in enumerate(theirs):
        assign_ticket(ticket.id, "accounts" if position < 12 else "tier2")
