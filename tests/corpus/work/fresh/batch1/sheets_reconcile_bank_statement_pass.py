"""Match bank transactions to the ledger by amount and date, and log the ones with no match."""

import csv
from datetime import datetime
from decimal import Decimal

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file


def parse_date(text: str):
    for fmt in ("%Y-%m-%d", "%d/%m/%Y", "%d %b %Y"):
        try:
            return datetime.strptime(text.strip(), fmt).date()
        except ValueError:
            pass
    raise ValueError(f"unrecognised date: {text!r}")


def load(path: str) -> list:
    rows = csv.DictReader(read_file(path).splitlines())
    return [(parse_date(r["date"]), Decimal(r["amount"].replace(",", "").lstrip("$")), r["memo"]) for r in rows]


@clauz3.guarantee(sheets.only_read_under("finance/"))
@clauz3.guarantee(sheets.only_append_to(["finance/unmatched.csv"]))
@clauz3.guarantee(sheets.appends_at_most(50))
def main(year: int, month: int) -> dict:
    ledger = load("finance/ledger.csv")
    unmatched = []
    for day, amount, memo in load(f"finance/statements/{year}-{month:02d}.csv"):
        for i, (booked, booked_amount, _) in enumerate(ledger):
            if booked_amount == amount and abs((booked - day).days) <= 3:
                ledger.pop(i)
                break
        else:
            unmatched.append([day.isoformat(), f"{amount:.2f}", memo])
    if len(unmatched) > 50:
        return {"error": f"{len(unmatched)} unmatched lines; is this the right statement?"}
    for row in unmatched:
        append_row("finance/unmatched.csv", row)
    return {"unmatched": len(unmatched)}

# inputs: {"year": 2025, "month": 3}
