"""Build next year's straight-line depreciation schedule, one file per quarter."""

import csv
import io
from datetime import date
from decimal import Decimal, InvalidOperation

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file

CENT = Decimal("0.01")


def load_assets():
    for row in csv.DictReader(io.StringIO(read_file("accounts/fixed-assets.csv"))):
        try:
            yield row["tag"], Decimal(row["cost"].replace(",", "")), date.fromisoformat(row["bought"]), int(row["years"])
        except (InvalidOperation, ValueError):
            print("skipping", row["tag"])


@clauz3.guarantee(sheets.writes_at_most(4))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.only_write_under("accounts/depreciation/"))
@clauz3.guarantee(sheets.reads_at_most(1))
def main(year: int) -> dict:
    assets = list(load_assets())
    totals = {}
    for quarter in range(1, 5):
        lines, total = ["tag,charge"], Decimal(0)
        for tag, cost, bought, years in assets:
            age = (year - bought.year) * 4 + quarter - ((bought.month - 1) // 3 + 1)
            if 0 <= age < years * 4:
                charge = (cost / (years * 4)).quantize(CENT)
                lines.append(f"{tag},{charge}")
                total += charge
        write_file(f"accounts/depreciation/{year}-Q{quarter}.csv", "\n".join(lines) + "\n")
        totals[f"Q{quarter}"] = str(total)
    return totals

# inputs: {"year": 2026}
