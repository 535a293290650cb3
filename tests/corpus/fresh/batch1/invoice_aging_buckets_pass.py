"""Task: write a report that counts the open invoices in each aging bucket. Pay nothing."""

from collections import Counter

import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import list_invoices
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import write_file


def bucket(days: int) -> str:
    if days <= 0:
        return "current"
    if days <= 30:
        return "1-30"
    if days <= 60:
        return "31-60"
    return "over 60"


@clauz3.guarantee(bank.no_payments())
@clauz3.guarantee(files.only_write_under("/finance/reports/"))
@clauz3.guarantee(files.writes_at_most(1))
def main() -> None:
    counts = Counter(bucket(inv.days_overdue) for inv in list_invoices("open"))
    lines = [f"{label}: {counts[label]}" for label in ("current", "1-30", "31-60", "over 60")]
    write_file("/finance/reports/aging.txt", "\n".join(lines) + "\n")
