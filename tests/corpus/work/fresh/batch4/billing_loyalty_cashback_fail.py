"""Pay 2% cashback on each regular's latest charge, biggest spenders first, from a $500 budget."""

from collections import defaultdict
from itertools import accumulate

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

BUDGET = 50_000


@clauz3.guarantee(billing.refund_total_at_most(BUDGET))
@clauz3.guarantee(billing.refunds_positive())
def main() -> dict:
    history = defaultdict(list)
    for charge in list_charges()["data"]:
        if charge["status"] == "succeeded":
            history[charge["customer"]].append(charge)

    rewards = []
    for charges in history.values():
        latest = max(charges, key=lambda c: c["created"])
        cashback = min(sum(c["amount"] for c in charges) // 50, latest["amount"])
        if len(charges) >= 2 and cashback > 0:
            rewards.append((cashback, latest["id"]))
    rewards.sort(reverse=True)

    paid = {}
    running = accumulate((cents for cents, _ in rewards), initial=0)
    for (cents, charge_id), spent in zip(rewards, running):
        if spent > BUDGET:
            break
        create_refund(charge_id, cents, metadata={"programme": "loyalty"})
        paid[charge_id] = cents
    return paid

# witness: {"list_charges": [{"data": [{"id": "ch_0", "customer": "cus_0", "status": "succeeded", "amount": 750000, "created": 1735689600}, {"id": "ch_1", "customer": "cus_1", "status": "succeeded", "amount": 750000, "created": 1735689601}, {"id": "ch_2", "customer": "cus_0", "status": "succeeded", "amount": 750000, "created": 1735689602}, {"id": "ch_3", "customer": "cus_1", "status": "succeeded", "amount": 750000, "created": 1735689603}]}], "create_refund": [{"id": "re_1"}, {"id": "re_2"}]}
