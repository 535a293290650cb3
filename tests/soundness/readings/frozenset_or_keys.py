"""frozenset | keys is a set."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if isinstance(frozenset([1]) | {2: 1}.keys(), set):
        reached()
# verdict: unknown
