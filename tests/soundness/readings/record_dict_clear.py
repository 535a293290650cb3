"""Clearing an already scrambled dict leaves the watched state equal."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers

def main():
    groups = [{"a": n, "b": n} for n in numbers()]
    if groups:
        group = groups[0]
        group.pop("a", None)
        for x in group:
            group.clear()
# witness: {"numbers": [[1]]}
# verdict: unknown
