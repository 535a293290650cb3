"""set |= dict.keys() makes a new set and leaves aliases alone."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    seen = set()
    alias = seen
    seen |= {"a": 1}.keys()
    if "a" not in alias:
        reached()
# verdict: unknown
