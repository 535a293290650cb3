"""tuple.count(named, x) finds the field called count."""
from typing import NamedTuple
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class P(NamedTuple):
    count: object
    n: int

@clauz3.guarantee(lab.never_reached())
def main():
    p = P(lambda x: 0, 1)
    if tuple.count(p, 1) == 1:
        reached()
# verdict: unsupported
