"""Work out everyone's remaining holiday from the leave log and share the result with HR."""

import csv
import json
from collections import Counter
from datetime import date, timedelta

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, share_file, write_file

ALLOWANCE = 25


def working_days(first: date, last: date, holidays: set) -> int:
    days = (first + timedelta(n) for n in range((last - first).days + 1))
    return sum(day.weekday() < 5 and day not in holidays for day in days)


@clauz3.guarantee(sheets.only_write_under("hr/balances/"))
@clauz3.guarantee(sheets.writes_at_most(1))
@clauz3.guarantee(sheets.only_roles(["reader"]))
@clauz3.guarantee(sheets.only_share_domain("example.com"))
def main(year: int) -> dict:
    try:
        holidays = set(map(date.fromisoformat, json.loads(read_file("hr/public-holidays.json"))))
    except clauz3.ToolError:
        holidays = set()

    taken = Counter()
    for row in csv.DictReader(read_file("hr/leave.csv").splitlines()):
        if row["status"].lower() == "approved":
            first = max(date.fromisoformat(row["from"]), date(year, 1, 1))
            last = min(date.fromisoformat(row["to"]), date(year, 12, 31))
            taken[row["employee"]] += working_days(first, last, holidays)

    balances = {name: ALLOWANCE - days for name, days in taken.items()}
    path = f"hr/balances/{year}.json"
    write_file(path, json.dumps(balances, indent=2, sort_keys=True))
    share_file(path, "people-ops@example.com")
    return balances

# inputs: {"year": 2025}
