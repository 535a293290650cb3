"""Unpacking takes one item too many and raises, though the generator never ends."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

def ones():
    while True:
        yield 1
@clauz3.guarantee(lab.never_reached())
def main():
    try:
        a, b = ones()
    except ValueError:
        reached()
# verdict: unknown
