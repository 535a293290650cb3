"""partition gives back the very member when nothing is found."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C(str, enum.Enum):
    A = "a"

@clauz3.guarantee(lab.never_reached())
def main():
    if str(C.A.partition("x")[0]) != "a":
        reached()
# verdict: unsupported
