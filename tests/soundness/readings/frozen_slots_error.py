"""Assigning a non-field of a frozen slots dataclass raises TypeError in 3.11."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclasses.dataclass(frozen=True, slots=True)
class A:
    x: int

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        A(1).z = 2
    except AttributeError:
        pass
    except TypeError:
        reached()
# verdict: unsupported
