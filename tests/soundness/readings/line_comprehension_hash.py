"""A comprehension's hash error is listed at its element's line."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import records


@clauz3.guarantee(lab.never_reached())
def main():
    rows = records()
    found = {
        row.get("k")
        for row in rows
    }
# witness: {"records":[[{"k":[]}]]}
# verdict: bounded
