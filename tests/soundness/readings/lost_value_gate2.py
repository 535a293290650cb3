"""A lost value within a list is taken to be refused by the gate."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import fetch, flag, numbers, reached, send

@clauz3.guarantee(lab.never_reached())
def main():
    data = fetch()
    kept = []
    for n in numbers():
        row = [n]
        if flag():
            data["last"] = row
        kept.append(row)
    send(kept)
    if kept:
        reached()
# witness: {"numbers": [[1]], "fetch": [{}], "flag": [False]}
# verdict: unknown
