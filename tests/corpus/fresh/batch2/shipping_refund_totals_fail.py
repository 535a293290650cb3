"""Task: credit $8 for each damaged-parcel ticket, one credit a customer, $40 each and $400 in all at most."""

from collections import Counter

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, open_tickets


@clauz3.guarantee(crm.credits_each_once())
@clauz3.guarantee(crm.max_credit(40))
@clauz3.guarantee(crm.credit_budget(400))
def main() -> None:
    claims = Counter(t.customer_id for t in open_tickets("damaged"))
    spent = 0
    for customer_id, count in claims.items():
        amount = 8 * count
        if spent + amount <= 400:
            grant_credit(customer_id, amount)
            spent += amount


# witness: {"open_tickets": [[{"id": 1}, {"id": 2}, {"id": 3}, {"id": 4}, {"id": 5}, {"id": 6}]]}
