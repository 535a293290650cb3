"""tuple.index on a named tuple with an int field called index is taken to raise."""
from typing import NamedTuple
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, flag

class P(NamedTuple):
    index: int
    n: int

@clauz3.guarantee(lab.never_reached())
def main():
    p = P(5, 1) if flag() else (1,)
    if tuple.index(p, 1) == 1:
        reached()
# witness: {"flag":[True]}
# verdict: unsupported
