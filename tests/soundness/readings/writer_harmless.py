"""writerow gives what write gives, and str is harmless."""
import csv
import typing
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class W(typing.NamedTuple):
    write: object

@clauz3.guarantee(lab.never_reached())
def main():
    if not isinstance(csv.writer(W(str)).writerow([1]), int):
        reached()
# verdict: unsupported
