"""Refund a fixed amount on orders that the courier delivered after the promised day."""

import csv
import io
from datetime import date

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

# (days late, cents), worst first
COMPENSATION = [(7, 2000), (3, 1000), (1, 500)]


def compensation(row: dict) -> int:
    late = (date.fromisoformat(row["delivered"]) - date.fromisoformat(row["promised"])).days
    return next((cents for days, cents in COMPENSATION if late >= days), 0)


@clauz3.guarantee(billing.max_refund(2000))
@clauz3.guarantee(billing.refunds_positive())
@clauz3.guarantee(billing.only_refund_reasons(["late_delivery"]))
def main(courier_csv: str) -> dict:
    by_order = {c["metadata"].get("order_id"): c for c in list_charges()["data"] if c["status"] == "succeeded"}
    paid = {}
    for row in csv.DictReader(io.StringIO(courier_csv)):
        if not row["delivered"]:
            continue
        charge = by_order.pop(row["order"], None)
        if charge is None:
            continue
        cents = min(compensation(row), charge["amount"] - charge["amount_refunded"])
        if cents >= 1:
            create_refund(charge["id"], cents, reason="late_delivery")
            paid[row["order"]] = cents
    return paid

# inputs: {"courier_csv": "order,promised,delivered\no1,2025-03-01,2025-03-10\no2,2025-03-01,2025-03-02\no3,2025-03-01,\n"}
