"""Charge cancelled customers for hardware they kept, at its written-down value."""

from datetime import date

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_customers

LIST_PRICE = {"router": 12_000, "mesh": 8_000, "tvbox": 15_000}
LIFETIME_MONTHS = 36


def months_since(day: date, today: date) -> int:
    return max(0, (today.year - day.year) * 12 + today.month - day.month)


@clauz3.guarantee(billing.max_invoice(35_000))
@clauz3.guarantee(billing.no_voids())
@clauz3.guarantee(billing.no_refunds())
def main() -> list[tuple]:
    today = date.today()
    billed = []
    for customer in list_customers()["data"]:
        match customer.get("metadata"):
            case {"plan": "cancelled", "kept": str(kept), "installed": str(installed)}:
                items = {item.strip().lower() for item in kept.split(",")}
            case _:
                continue
        new_value = sum(price for item, price in LIST_PRICE.items() if item in items)
        months_left = LIFETIME_MONTHS - months_since(date.fromisoformat(installed), today)
        fee = new_value * months_left // LIFETIME_MONTHS
        if fee >= 500:
            create_invoice(customer["id"], fee, description="Unreturned: " + ", ".join(sorted(items)))
            billed.append((customer["id"], fee))
    return billed
