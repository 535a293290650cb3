"""`data |= pairs` can give an untyped dict a key that is not a string."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, reached

@clauz3.guarantee(lab.never_reached())
def main():
    d = anything()
    alias = d
    d |= anything()
    if isinstance(alias, dict) and 1 in alias:
        reached()
# witness: {"anything": [{}, [[1, 2]]]}
# verdict: unknown
