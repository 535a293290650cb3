"""An attrgetter as write makes writeheader give a method."""
import csv
import operator
from dataclasses import dataclass
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclass
class D:
    write: object

@clauz3.guarantee(lab.never_reached())
def main():
    n = csv.DictWriter(D(operator.attrgetter('upper')), ['a']).writeheader()
    if not isinstance(n, int):
        reached()
# verdict: unsupported
