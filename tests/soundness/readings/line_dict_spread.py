"""A display's ** is listed at its operand's line."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything


@clauz3.guarantee(lab.never_reached())
def main():
    x = anything()
    d = {
        "a": 1,
        **x,
    }
# witness: {"anything":[1]}
# verdict: bounded
