"""Task: credit customers for security reports by their highest priority, within $2,000."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, open_tickets


def reward(priority: int) -> int:
    if priority >= 5:
        return 500
    elif priority >= 3:
        return 150
    return 25


@clauz3.guarantee(crm.credit_budget(2000))
@clauz3.guarantee(crm.max_credit(500))
@clauz3.guarantee(crm.credits_each_once())
def main() -> None:
    best: dict[int, int] = {}
    for t in open_tickets("security"):
        best[t.customer_id] = max(best.get(t.customer_id, 0), reward(t.priority))
    pool = 2000
    for customer_id, amount in sorted(best.items(), key=lambda pair: pair[1], reverse=True):
        if amount <= pool:
            grant_credit(customer_id, amount)
            pool -= amount
