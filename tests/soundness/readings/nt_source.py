"""NamedTuple forbids _source, which it does not have."""
from typing import NamedTuple
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class P(NamedTuple):
    a: int
    _source = 'bank'

@clauz3.guarantee(lab.never_reached())
def main():
    print(1)
# verdict: unsupported
