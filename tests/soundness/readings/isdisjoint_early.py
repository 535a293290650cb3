"""isdisjoint stops at the first shared item and hashes no more."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything


@clauz3.guarantee(lab.never_reached())
def main():
    x = anything()
    {1}.isdisjoint([1, x])
    if isinstance(x, list):
        reached()
# witness: {"anything": [[]]}
# verdict: unknown
