"""A key that is untyped None is not called."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything, flag


@clauz3.guarantee(lab.never_reached())
def main():
    k = anything()
    if flag():
        sorted([1, 2], key=k)
        reached()
# witness: {"anything": [None], "flag": [True]}
# verdict: unsupported
