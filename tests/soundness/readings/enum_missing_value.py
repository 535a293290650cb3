"""Sunder names among an enum's values are not checked."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number

class C(enum.Enum):
    A = 1
    _missing_ = 2

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        C(number())
    except ValueError:
        pass
# witness: {"number": [7]}
# verdict: unsupported
