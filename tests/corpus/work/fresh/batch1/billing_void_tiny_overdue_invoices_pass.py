"""Write off open invoices under $5 that are more than 30 days overdue, twenty per run."""

import time
from itertools import islice

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import list_invoices, void_invoice

DAY = 86_400


def open_invoices():
    seen = set()
    cursor = None
    for _ in range(10):
        page = list_invoices(status="open", starting_after=cursor)
        for invoice in page["data"]:
            cursor = invoice["id"]
            if cursor not in seen:
                seen.add(cursor)
                yield invoice
        if not page.get("has_more"):
            break


@clauz3.guarantee(billing.voids_at_most(20))
@clauz3.guarantee(billing.voids_each_once())
@clauz3.guarantee(billing.no_invoices())
def main() -> str:
    cutoff = time.time() - 30 * DAY
    stale = (i for i in open_invoices() if i["amount_due"] < 500 and i.get("due_date") and i["due_date"] < cutoff)
    written_off = 0
    for invoice in list(islice(stale, 20)):
        void_invoice(invoice["id"])
        written_off += invoice["amount_due"]
    return f"Wrote off ${written_off / 100:,.2f}"
