"""Refund the orders in the warehouse's JSON-lines returns feed, less a fee for opened items."""

import json

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_refund, list_charges

PERCENT_BACK = {"sealed": 100, "opened": 85, "damaged_in_transit": 100}


@clauz3.guarantee(billing.refunds_each_once())
@clauz3.guarantee(billing.refunds_positive())
@clauz3.guarantee(billing.charge_pages_at_most(1))
def main(feed: str) -> dict:
    by_order = {c["metadata"]["order_id"]: c for c in list_charges()["data"] if "order_id" in c.get("metadata", {})}
    plan, problems = {}, []
    for line_no, line in enumerate(feed.splitlines(), start=1):
        if not line.strip():
            continue
        try:
            item = json.loads(line)
            charge = by_order[item["order"]]
            percent = PERCENT_BACK[item["condition"]]
        except json.JSONDecodeError as exc:
            problems.append(f"line {line_no}: {exc.msg}")
        except KeyError as exc:
            problems.append(f"line {line_no}: unknown {exc}")
        else:
            plan[charge["id"]] = (charge["amount"] - charge["amount_refunded"]) * percent // 100

    plan = {charge_id: cents for charge_id, cents in plan.items() if cents > 0}
    for charge_id, cents in plan.items():
        create_refund(charge_id, cents)
    return {"refunds": plan, "problems": problems}

# inputs: {"feed": "{\"order\": \"o1\", \"condition\": \"opened\"}\n{\"order\": \"o2\", \"condition\": \"sealed\"}\n"}
