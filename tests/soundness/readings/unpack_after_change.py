"""A stream's later calls and raises are evaluated though CPython never gets there."""
import itertools
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag

def main():
    if flag():
        a, b = itertools.count()
# witness: {"flag": [True]}
# verdict: bounded
