"""A named tuple with no fields has no __order__."""
import collections
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

T = collections.namedtuple("T", [])

@clauz3.guarantee(lab.never_reached())
def main():
    if not T():
        reached()
# verdict: unknown
