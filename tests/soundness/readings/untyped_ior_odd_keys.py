"""untyped |= pairs can add keys that are not strings."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything


@clauz3.guarantee(lab.never_reached())
def main():
    d = anything()
    if isinstance(d, dict):
        d |= [[1, 2]]
        if isinstance(d, dict) and 1 in d:
            reached()
# witness: {"anything": [{}]}
# verdict: unknown
