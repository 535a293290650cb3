"""A failed assert is listed at its message's line."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number


@clauz3.guarantee(lab.never_reached())
def main():
    n = number()
    assert (
        n > 0
    ), n
# witness: {"number":[0]}
# verdict: bounded
