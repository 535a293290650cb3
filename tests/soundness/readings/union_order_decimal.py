"""The gate makes a Decimal where the prover makes a member."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number, send
from enum import Enum
from decimal import Decimal
class Z(Enum):
    A = 1
class R(clauz3.Row):
    x: int
    e: Z | Decimal

@clauz3.guarantee(lab.distinct_bodies())
def main():
    n = number()
    send(R(x=n, e=1))
    send(R(x=n, e=Decimal(1)))
# witness: {"number":[1]}
# verdict: unknown
