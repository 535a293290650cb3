"""The wire sorts a row's unions, so the gate converts to another member."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number, send
from enum import Enum
class Z(Enum):
    A = "a"
class B(Enum):
    A = "a"
class R(clauz3.Row):
    x: int
    e: Z | B

@clauz3.guarantee(lab.distinct_bodies())
def main():
    n = number()
    send(R(x=n, e="a"))
    send(R(x=n, e=B.A))
# witness: {"number":[1]}
# verdict: unknown
