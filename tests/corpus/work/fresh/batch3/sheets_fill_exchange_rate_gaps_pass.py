"""Fill the days missing from the exchange-rate history by carrying the last rate forward."""

import csv
import io
from datetime import date, timedelta

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file

HISTORY = "treasury/eur-usd.csv"
MAX_DAYS = 31


@clauz3.guarantee(sheets.appends_at_most(MAX_DAYS))
@clauz3.guarantee(sheets.only_append_to([HISTORY]))
@clauz3.guarantee(sheets.no_writes())
def main(first_day: str, last_day: str) -> list[str]:
    start, end = date.fromisoformat(first_day), date.fromisoformat(last_day)
    span = (end - start).days + 1
    if span > MAX_DAYS:
        raise ValueError(f"fill at most {MAX_DAYS} days at a time, not {span}")

    rows = csv.DictReader(io.StringIO(read_file(HISTORY)))
    rates = {date.fromisoformat(row["date"]): row["rate"] for row in rows if row["rate"]}
    filled = []
    for offset in range(span):
        day = start + timedelta(days=offset)
        source = max((known for known in rates if known <= day), default=None)
        if source is not None and source != day:
            append_row(HISTORY, [day.isoformat(), rates[source], f"carried from {source}"])
            filled.append(day.isoformat())
    return filled

# inputs: {"first_day": "2025-03-01", "last_day": "2025-03-31"}
