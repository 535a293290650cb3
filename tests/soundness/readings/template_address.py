"""str of a known Template is folded, address and all."""
import string
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import note


@clauz3.guarantee(lab.never_reached())
def main():
    note(str(string.Template("a")))
# verdict: proved
