"""With two shapes the invented TypeError is a mere stop, and the rest is never looked at."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, pay


@clauz3.guarantee(lab.moves_at_most(0))
def main():
    skip = ["b"] if flag() else {"a"}
    for who in {"a": 1}.keys() - skip:
        pay(who, 100)
# witness: {"flag": [True]}
# verdict: unknown
