"""Task: offer dormant customers $1 for each month away, $20 at most, to fifty customers at most."""

import clauz3
from tools.crm.trusted import contracts as crm
from tools.crm.trusted.effects import grant_credit, list_customers


@clauz3.guarantee(crm.max_credit(20))
@clauz3.guarantee(crm.credit_budget(1000))
@clauz3.guarantee(crm.credits_each_once())
def main() -> None:
    away = {c.id: c.days_inactive for c in list_customers("dormant") if c.days_inactive >= 28}
    for customer_id, days in list(away.items())[:50]:
        grant_credit(customer_id, min(days // 30, 20))


# witness: {"list_customers": [[{"id": 1, "days_inactive": 29}]]}
