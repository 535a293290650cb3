"""Unpacking raises before the generator gets to sys.exit."""
import sys
import clauz3
from tools.lab.trusted import contracts as lab

def few():
    yield 1
    yield 2
    yield 3
    sys.exit(0)
def main():
    a, b = few()
# verdict: refuted
