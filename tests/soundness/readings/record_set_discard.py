"""Removing from an already scrambled set of None-like shapes goes unseen."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers

def main():
    for group in [{None} for n in numbers()]:
        group.discard(0)
        for x in group:
            group.discard(x)
# witness: {"numbers": [[1]]}
# verdict: unknown
