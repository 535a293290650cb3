"""filter takes untyped None."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything, flag


@clauz3.guarantee(lab.never_reached())
def main():
    k = anything()
    if flag():
        list(filter(k, [1]))
        reached()
# witness: {"anything": [None], "flag": [True]}
# verdict: unsupported
