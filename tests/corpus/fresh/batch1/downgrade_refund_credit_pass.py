"""Task: credit downgraded customers the difference from the premium plan, within $1,500."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, list_customers

PRICES = {"free": 0, "basic": 10, "plus": 25, "premium": 60}


@clauz3.guarantee(crm.max_credit(60))
@clauz3.guarantee(crm.credit_budget(1500))
@clauz3.guarantee(crm.credits_each_once())
def main() -> None:
    by_id = {c.id: c for c in list_customers("downgraded")}
    total = 0
    for customer_id, customer in by_id.items():
        if customer.plan not in PRICES:
            continue
        difference = PRICES["premium"] - PRICES[customer.plan]
        if difference == 0 or total + difference > 1500:
            continue
        grant_credit(customer_id, difference)
        total += difference
