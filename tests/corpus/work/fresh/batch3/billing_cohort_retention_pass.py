"""Work out what share of each first-purchase cohort was still paying in later months."""

from collections import Counter, defaultdict
from datetime import datetime, timezone
from itertools import islice

import clauz3
from tools.billing.trusted import contracts as billing
from tools.billing.trusted.effects import list_charges


def charge_pages():
    cursor = None
    while True:
        page = list_charges(limit=100, starting_after=cursor)
        yield page["data"]
        if not page.get("has_more") or not page["data"]:
            return
        cursor = page["data"][-1]["id"]


@clauz3.guarantee(billing.charge_pages_at_most(15))
@clauz3.guarantee(billing.no_refunds())
@clauz3.guarantee(billing.no_invoices())
def main() -> dict:
    active = defaultdict(set)
    for charges in islice(charge_pages(), 15):
        for charge in charges:
            if charge.get("status") == "succeeded":
                when = datetime.fromtimestamp(charge["created"], tz=timezone.utc)
                active[charge["customer"]].add(when.year * 12 + when.month - 1)

    cohorts = defaultdict(Counter)
    for months in active.values():
        first = min(months)
        cohorts[first].update(month - first for month in months)

    table = {}
    for first, counts in sorted(cohorts.items()):
        year, month = divmod(first, 12)
        table[f"{year}-{month + 1:02d}"] = [round(counts[age] / counts[0], 2) for age in range(6)]
    return table
