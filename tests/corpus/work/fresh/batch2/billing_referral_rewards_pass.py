"""Pay $10 a referral back onto each referrer's latest charge, within a $400 budget."""

from collections import Counter

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges, list_customers

REWARD = 1_000


class Budget:
    def __init__(self, cents: int):
        self.left = cents

    def take(self, wanted: int) -> int:
        granted = max(0, min(wanted, self.left))
        self.left -= granted
        return granted


@clauz3.guarantee(billing.refund_total_at_most(40_000))
@clauz3.guarantee(billing.max_refund(5 * REWARD))
@clauz3.guarantee(billing.refunds_positive())
def main() -> dict:
    referrals = Counter(c.get("metadata", {}).get("referred_by") for c in list_customers()["data"] if not c.get("delinquent"))
    referrals.pop(None, None)
    budget, paid = Budget(40_000), {}
    for referrer, count in referrals.most_common():
        charges = [c for c in list_charges(customer=referrer, limit=5)["data"] if c["status"] == "succeeded"]
        if not charges:
            continue
        latest = max(charges, key=lambda c: c["created"])
        refundable = int(latest["amount"]) - int(latest["amount_refunded"])
        amount = budget.take(min(min(count, 5) * REWARD, refundable))
        if amount:
            create_refund(latest["id"], amount, metadata={"referrals": count})
            paid[referrer] = amount
    return {"paid": paid, "budget_left": budget.left}
