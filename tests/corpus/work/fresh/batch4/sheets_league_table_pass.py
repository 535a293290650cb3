"""Recompute the five-a-side league table from the results sheet."""

import csv
import io
from collections import defaultdict
from dataclasses import astuple, dataclass

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file


@dataclass(order=True)
class Record:
    points: int = 0
    goal_difference: int = 0
    scored: int = 0

    def add(self, scored: int, conceded: int) -> None:
        self.points += 3 if scored > conceded else int(scored == conceded)
        self.goal_difference += scored - conceded
        self.scored += scored


@clauz3.guarantee(sheets.only_read_under("social/football/"))
@clauz3.guarantee(sheets.only_write_paths(["social/football/table.csv"]))
@clauz3.guarantee(sheets.shares_at_most(0))
def main() -> str | None:
    table = defaultdict(Record)
    for match in csv.DictReader(io.StringIO(read_file("social/football/results.csv"))):
        if not match["score"]:
            continue  # not played yet
        home, away = map(int, match["score"].split("-"))
        table[match["home"]].add(home, away)
        table[match["away"]].add(away, home)

    standings = sorted(table.items(), key=lambda item: item[1], reverse=True)
    with io.StringIO() as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["position", "team", "points", "goal_difference", "scored"])
        for position, (team, record) in enumerate(standings, 1):
            writer.writerow([position, team, *astuple(record)])
        write_file("social/football/table.csv", out.getvalue())
    return standings[0][0] if standings else None
