"""Replace a customer's largest open invoice with three monthly instalments."""

import calendar
from datetime import date

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import create_invoice, list_invoices, void_invoice

PARTS = 3
LIMIT = 300_000


def add_months(day: date, months: int) -> date:
    years, month = divmod(day.month - 1 + months, 12)
    year = day.year + years
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


@clauz3.guarantee(billing.invoices_at_most(PARTS))
@clauz3.guarantee(billing.invoice_total_at_most(LIMIT))
@clauz3.guarantee(billing.voids_at_most(1))
def main(customer_id: str) -> list:
    invoices = list_invoices(status="open", customer=customer_id)["data"]
    original = max(invoices, key=lambda i: i["amount_due"], default=None)
    if original is None:
        return []
    total = int(original["amount_due"])
    if not 3_000 <= total <= LIMIT:
        raise ValueError(f"{total} cents is outside the range for a payment plan")

    base, remainder = divmod(total, PARTS)
    amounts = [base + remainder] + [base] * (PARTS - 1)
    void_invoice(original["id"])
    links = []
    for n, amount in enumerate(amounts, start=1):
        due = calendar.timegm(add_months(date.today(), n).timetuple())
        created = create_invoice(customer_id, amount, original["currency"], f"Instalment {n} of {PARTS}", due)
        links.append(created.get("hosted_invoice_url"))
    return links

# inputs: {"customer_id": "cus_1"}
