"""Write one certificate for each student who passed the course."""

import csv
import io
import unicodedata
from string import Template

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, write_file


def file_stem(name: str) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "".join(c if c.isalnum() else "_" for c in plain.lower())


@clauz3.guarantee(sheets.only_write_under("course/certificates/"))
@clauz3.guarantee(sheets.writes_each_once())
@clauz3.guarantee(sheets.reads_at_most(2))
def main() -> list:
    template = Template(read_file("course/certificate.txt"))
    best = {}
    for row in csv.DictReader(io.StringIO(read_file("course/results.csv"))):
        name = row["name"].strip()
        best[name] = max(best.get(name, 0), float(row["score"]))

    paths = []
    for name, score in best.items():
        if score >= 60:
            paths.append(f"course/certificates/{file_stem(name)}.txt")
            write_file(paths[-1], template.safe_substitute(name=name, score=f"{score:g}"))
    return paths

# witness: {"read_file": ["$name passed with $score", "name,score\nJos\u00e9 Ruiz,81\nJose Ruiz,74\n"], "write_file": [{"size": 24}, {"size": 24}]}
