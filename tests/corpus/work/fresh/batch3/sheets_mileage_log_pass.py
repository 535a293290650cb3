"""Turn odometer readings into trips and add last month's mileage per van to the fleet log."""

import csv
import io
from collections import defaultdict
from datetime import date, datetime, timedelta
from itertools import pairwise

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file

FLEET = ("VAN-01", "VAN-02", "VAN-03", "VAN-04")


@clauz3.guarantee(sheets.only_append_to(["fleet/monthly.csv"]))
@clauz3.guarantee(sheets.appends_at_most(len(FLEET)))
@clauz3.guarantee(sheets.no_writes())
def main() -> dict:
    month = (date.today().replace(day=1) - timedelta(days=1)).strftime("%Y-%m")
    readings = defaultdict(list)
    for row in csv.DictReader(io.StringIO(read_file("fleet/odometer.csv"))):
        van = row["vehicle"].strip().upper()
        if van in FLEET:
            readings[van].append((datetime.strptime(row["date"], "%d/%m/%Y"), int(row["km"])))

    totals = {}
    for van, points in readings.items():
        trips = [km - before for (_, before), (day, km) in pairwise(sorted(points)) if f"{day:%Y-%m}" == month]
        totals[van] = sum(km for km in trips if km > 0)
        note = "odometer went backwards" if any(km < 0 for km in trips) else ""
        append_row("fleet/monthly.csv", [month, van, str(totals[van]), note])
    return totals
