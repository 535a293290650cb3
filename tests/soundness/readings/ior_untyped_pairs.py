"""`d |= data` changes an untyped dict when the data is a list of pairs."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, fetch, reached

@clauz3.guarantee(lab.never_reached())
def main():
    d = fetch()
    alias = d
    pairs = anything()
    if "a" not in d and isinstance(pairs, list):
        d |= pairs
        if "a" in alias:
            reached()
# witness: {"fetch": [{}], "anything": [[["a", 1]]]}
# verdict: unknown
