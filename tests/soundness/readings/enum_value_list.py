"""A list within an enum's value is one object."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C(enum.Enum):
    A = ("a", [])

@clauz3.guarantee(lab.never_reached())
def main():
    C.A.value[1].append(1)
    if C.A.value[1]:
        reached()
# verdict: unsupported
