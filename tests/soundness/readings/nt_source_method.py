"""A method called _source in a NamedTuple."""
from typing import NamedTuple
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class P(NamedTuple):
    a: int
    def _source(self):
        return 1

@clauz3.guarantee(lab.never_reached())
def main():
    print(1)
# verdict: unsupported
