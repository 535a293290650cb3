"""An enum's call takes a second argument of None."""
import sys
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, flag

class E(enum.Enum):
    A = 1
    B = 2

@clauz3.guarantee(lab.never_reached())
def main():
    make = E if flag() else max
    if make is E:
        pass
    make2 = E if flag() else (lambda a, b: sys.exit())
    make2(1, None)
    reached()
# witness: {"flag":[True,True]}
# verdict: unsupported
