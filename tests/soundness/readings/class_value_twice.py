"""A called attribute in a class body is evaluated twice."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

LOG = []
class A:
    @property
    def make(self):
        LOG.append(1)
        return int
a = A()
class B:
    x = a.make()

@clauz3.guarantee(lab.never_reached())
def main():
    if len(LOG) == 1:
        reached()
# verdict: unsupported
