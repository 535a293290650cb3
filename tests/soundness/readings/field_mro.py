"""A dataclass field called mro has a default from type."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab

@dataclasses.dataclass
class A:
    mro: int
    b: int

@clauz3.guarantee(lab.never_reached())
def main():
    A(1, 2)
# verdict: unsupported
