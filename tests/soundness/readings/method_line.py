"""CPython blames a chained method on the line of its name."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers

def main():
    last = (numbers()
        .copy()
        .pop())
# witness: {"numbers": [[]]}
# verdict: bounded
