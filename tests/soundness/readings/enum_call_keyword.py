"""An enum's call takes module= and ignores it."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class E(enum.Enum):
    A = 1
    B = 2

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        E(1, module="m")
    except TypeError:
        return
    reached()
# verdict: unsupported
