"""Clearing an already scrambled deque while looping over it."""
import collections
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers

def main():
    groups = [collections.deque([n, n, n]) for n in numbers()]
    if groups:
        group = groups[0]
        if group:
            group.clear()
        group.append(1)
        group.append(2)
        group.clear() if False else None
        for x in group:
            group.clear()
# witness: {"numbers": [[1]]}
# verdict: unknown
