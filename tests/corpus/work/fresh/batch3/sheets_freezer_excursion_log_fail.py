"""Log the freezer's temperature excursions, at most five a run."""

import csv
import io

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file

LOG = "lab/excursions.csv"
THRESHOLD = -18.0
MAX_ROWS = 5


@clauz3.guarantee(sheets.appends_at_most(MAX_ROWS))
@clauz3.guarantee(sheets.only_append_to([LOG]))
@clauz3.guarantee(sheets.no_deletes())
def main() -> int:
    logged, began, peak = 0, None, THRESHOLD
    for row in csv.DictReader(io.StringIO(read_file("lab/freezer-1.csv"))):
        celsius = float(row["celsius"])
        if celsius > THRESHOLD:
            began = began or row["time"]
            peak = max(peak, celsius)
        elif began:
            if logged < MAX_ROWS:
                append_row(LOG, [began, row["time"], f"{peak:.1f}"])
                logged += 1
            began, peak = None, THRESHOLD
    if began:
        append_row(LOG, [began, "ongoing", f"{peak:.1f}"])
        logged += 1
    return logged

# witness: {"read_file": ["time,celsius\n00:00,-15\n01:00,-20\n02:00,-15\n03:00,-20\n04:00,-15\n05:00,-20\n06:00,-15\n07:00,-20\n08:00,-15\n09:00,-20\n10:00,-15\n"], "append_row": [{"row": 2}, {"row": 3}, {"row": 4}, {"row": 5}, {"row": 6}, {"row": 7}]}
