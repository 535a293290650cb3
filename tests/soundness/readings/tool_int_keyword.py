"""A non-string keyword from a typed dict raises at the call, where it can be caught."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import note, number, pay

@clauz3.guarantee(lab.moves_at_most(0))
def main():
    n = number()
    try:
        note(**({"words": "x"} if n < 0 else {n: "x"}))
    except TypeError:
        pay("a", 1)
# witness: {"number": [1]}
# verdict: unknown
