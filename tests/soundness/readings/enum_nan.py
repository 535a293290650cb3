"""An enum finds NaN by identity."""
import enum
import math
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C(enum.Enum):
    A = math.nan

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        C(math.nan)
    except ValueError:
        return
    reached()
# verdict: unsupported
