"""Clearing an already scrambled set leaves the watched state equal."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers, reached

@clauz3.guarantee(lab.never_reached())
def main():
    groups = [{n, n + 1} for n in numbers()]
    if groups:
        group = groups[0]
        group.discard(0)
        try:
            for x in group:
                group.clear()
        except RuntimeError:
            reached()
# witness: {"numbers": [[1]]}
# verdict: unknown
