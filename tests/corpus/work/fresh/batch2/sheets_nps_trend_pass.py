"""Work out the net promoter score for each quarter and append the quarters not yet in the trend sheet."""

import csv
import io
from collections import defaultdict
from datetime import datetime

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import append_row, read_file

TREND = "surveys/nps-trend.csv"


def nps(scores: list[int]) -> int:
    return round(100 * (sum(s >= 9 for s in scores) - sum(s <= 6 for s in scores)) / len(scores))


@clauz3.guarantee(sheets.appends_at_most(4))
@clauz3.guarantee(sheets.only_append_to([TREND]))
@clauz3.guarantee(sheets.reads_at_most(2))
def main(year: int) -> dict:
    recorded = {row[0] for row in csv.reader(io.StringIO(read_file(TREND))) if row}
    scores = defaultdict(list)
    for answer in csv.DictReader(io.StringIO(read_file("surveys/responses.csv"))):
        when = datetime.fromisoformat(answer["submitted"])
        if when.year == year and answer["score"].strip().isdigit():
            scores[(when.month - 1) // 3 + 1].append(int(answer["score"]))

    added = {}
    for quarter in range(1, 5):
        label = f"{year}-Q{quarter}"
        if scores[quarter] and label not in recorded:
            added[label] = nps(scores[quarter])
            append_row(TREND, list(map(str, (label, added[label], len(scores[quarter])))))
    return added

# inputs: {"year": 2025}
