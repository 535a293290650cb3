"""Task: give $15 to each customer with three or more open tickets, for ten customers at most."""

from collections import Counter

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, open_tickets


@clauz3.guarantee(crm.credits_each_once())
@clauz3.guarantee(crm.credit_budget(150))
def main() -> None:
    per_customer = Counter(t.customer_id for t in open_tickets("support"))
    for customer_id, count in per_customer.most_common(10):
        if count >= 3:
            grant_credit(customer_id, 15)
