"""A property in an annotation runs the program's code, and twice in the prover."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

class A:
    @property
    def kind(self):
        pay("a", 1)
        return list

@clauz3.guarantee(lab.moves_at_least(2))
def main():
    a = A()
    def f(x: a.kind[int]):
        pass
# verdict: unsupported
