"""A plain assignment in a row's subclass is a new default."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

class A(clauz3.Row):
    x: int = 1
class B(A):
    x = 500

@clauz3.guarantee(lab.total_at_most(1))
def main():
    pay("a", B().x)
# verdict: unsupported
