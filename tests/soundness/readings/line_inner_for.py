"""A comprehension's inner iterable is listed at its own line."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import records


@clauz3.guarantee(lab.never_reached())
def main():
    rows = records()
    found = [
        x
        for row in rows
        for x in row.get("k")
    ]
# witness: {"records":[[{}]]}
# verdict: bounded
