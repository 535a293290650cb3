"""A non-string keyword raises a catchable TypeError before the gate sees it."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, note, reached

@clauz3.guarantee(lab.never_reached())
def main():
    if flag():
        try:
            note(**{1: "x"})
        except TypeError:
            reached()
# witness: {"flag": [True]}
# verdict: unknown
