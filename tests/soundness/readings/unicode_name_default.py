"""unicodedata.name gives back its default."""
import unicodedata
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if not isinstance(unicodedata.name("\0", default := ("a",)), str):
        reached()
# verdict: unknown
