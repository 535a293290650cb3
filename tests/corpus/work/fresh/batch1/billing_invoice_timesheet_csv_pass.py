"""Turn a pasted timesheet into one invoice per client, in the client's own currency."""

import csv
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, get_customer

HOURLY_CENTS = {"usd": 15_000, "eur": 14_000, "gbp": 12_000}


@clauz3.guarantee(billing.only_currencies(["usd", "eur", "gbp"]))
@clauz3.guarantee(billing.invoices_each_once())
@clauz3.guarantee(billing.lookups_at_most(15))
def main(timesheet: str) -> dict:
    hours = defaultdict(Decimal)
    for row in csv.DictReader(timesheet.splitlines()):
        if row["billable"].strip().lower() in ("y", "yes", "true"):
            hours[row["customer"].strip()] += Decimal(row["hours"])
    if len(hours) > 15:
        raise ValueError("too many clients in one timesheet; split it up")

    result = {"invoiced": [], "skipped": []}
    for customer_id, worked in sorted(hours.items()):
        currency = (get_customer(customer_id).get("currency") or "usd").lower()
        rate = HOURLY_CENTS.get(currency)
        if rate is None or worked <= 0:
            result["skipped"].append(customer_id)
            continue
        cents = int((worked * rate).quantize(Decimal("1"), rounding=ROUND_HALF_UP))
        create_invoice(customer_id, cents, currency=currency, description=f"Consulting, {worked:.2f} h")
        result["invoiced"].append(customer_id)
    return result

# inputs: {"timesheet": "customer,hours,billable\ncus_1,2.5,yes\ncus_2,1,no\ncus_1,4,yes\ncus_3,8,y\n"}
