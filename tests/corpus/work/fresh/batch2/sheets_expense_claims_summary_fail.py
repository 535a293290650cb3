"""Save this week's expense totals per category as a new file, without replacing any earlier one."""

import csv
import json
from collections import defaultdict
from datetime import date
from decimal import Decimal

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file


def save(stem: str, content: str) -> dict:
    try:
        return write_file(f"expenses/summaries/{stem}.json", content, overwrite=False)
    except clauz3.ToolError:
        return write_file(f"expenses/summaries/{stem}-revised.json", content)


@clauz3.guarantee(sheets.never_overwrite())
@clauz3.guarantee(sheets.only_write_under("expenses/summaries/"))
@clauz3.guarantee(sheets.writes_at_most(2))
def main() -> str:
    totals = defaultdict(Decimal)
    for claim in csv.DictReader(read_file("expenses/claims.csv").splitlines()):
        if claim["approved"] == "yes":
            totals[claim["category"].strip().title()] += Decimal(claim["amount"])
    year, week, _ = date.today().isocalendar()
    return save(f"{year}-W{week:02d}", json.dumps(totals, default=str, indent=2))["path"]

# witness: {"read_file": ["category,amount,approved\ntravel,120.50,yes\n"], "write_file": [{"$raise": "409 file exists"}, {"path": "expenses/summaries/2025-W10-revised.json", "size": 24}]}
