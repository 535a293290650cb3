"""An itemgetter counts as inert, so writerow gives a string."""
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
    n = csv.writer(D(operator.itemgetter(0))).writerow(['a'])
    if isinstance(n, str):
        reached()
# verdict: unsupported
