"""A def's annotation is read twice by the prover if it is subscripted."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

class K:
    @property
    def kind(self):
        pay("a", 1)
        return list
@clauz3.guarantee(lab.moves_at_least(2))
def main():
    k = K()
    def helper(x: k.kind[int]):
        pass
# verdict: unsupported
