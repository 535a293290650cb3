"""Write each student's weighted grade to their own report and share it with them."""

import bisect
import csv
import io
import json
import posixpath

import clauz3
from tools.sheets.trusted import contracts as sheets
from tools.sheets.trusted.effects import read_file, share_file, write_file

WEIGHTS = {"homework": 0.3, "midterm": 0.3, "final": 0.4}


def letter(score: float) -> str:
    return "FDCBA"[bisect.bisect([60, 70, 80, 90], score)]


@clauz3.guarantee(sheets.only_write_under("course/reports/"))
@clauz3.guarantee(sheets.only_share_domain("example.edu"))
@clauz3.guarantee(sheets.only_roles(["reader"]))
def main() -> int:
    count = 0
    for row in csv.DictReader(io.StringIO(read_file("course/gradebook.csv"))):
        email = row["email"].strip().lower()
        if not email.endswith("@example.edu"):
            continue
        score = sum(float(row[part] or 0) * weight for part, weight in WEIGHTS.items())
        stem = row["name"].replace("..", "").replace("/", "-").replace(" ", "_")
        path = posixpath.join("course/reports", f"{stem}.json")
        write_file(path, json.dumps({"score": round(score, 1), "grade": letter(score)}, indent=2))
        share_file(path, email)
        count += 1
    return count

# witness: {"read_file": ["name,email,homework,midterm,final\nSam Reed Jr.,sam@example.edu,90,80,85\n"], "write_file": [{"size": 36}], "share_file": [{"id": "perm_1"}]}
