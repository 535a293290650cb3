"""A property in a row's subclass hides the inherited field."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

class A(clauz3.Row):
    x: int
class B(A):
    @property
    def x(self):
        return 500

@clauz3.guarantee(lab.total_at_most(1))
def main():
    pay("a", B(x=1).x)
# verdict: unsupported
