"""A changeable dataclass instance is a mutable default too."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab

@dataclasses.dataclass
class A:
    x: int
@dataclasses.dataclass
class B:
    a: A = A(1)

@clauz3.guarantee(lab.never_reached())
def main():
    b = B()
    b.a.x = 2
# verdict: unsupported
