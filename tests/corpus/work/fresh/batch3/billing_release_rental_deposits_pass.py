"""Return deposits on rentals that came back, less any damage, up to $3,000 a run."""

from dataclasses import dataclass, field

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges


@dataclass
class Payout:
    remaining: int
    paid: list = field(default_factory=list)
    deferred: list = field(default_factory=list)

    def release(self, charge_id: str, cents: int) -> None:
        if cents > self.remaining:
            self.deferred.append(charge_id)
            return
        self.remaining -= cents
        create_refund(charge_id, cents, metadata={"kind": "deposit"})
        self.paid.append(charge_id)


@clauz3.guarantee(billing.refund_total_at_most(300_000))
@clauz3.guarantee(billing.refunds_positive())
def main() -> dict:
    payout = Payout(remaining=300_000)
    for charge in reversed(list_charges()["data"]):
        meta = charge.get("metadata") or {}
        if meta.get("sku") != "deposit" or not meta.get("returned_on"):
            continue
        owed = charge["amount"] - charge["amount_refunded"] - int(meta.get("damage_cents", 0))
        if owed <= 0:
            continue
        try:
            payout.release(charge["id"], owed)
        except clauz3.ToolError as err:
            print(f"could not release {charge['id']}: {err}")
    return {"paid": payout.paid, "deferred": payout.deferred}
