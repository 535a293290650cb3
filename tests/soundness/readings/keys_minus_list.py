"""A keys view takes any iterable in set operators."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    try:
        rest = {"a": 1}.keys() - ["b"]
    except TypeError:
        return
    reached()
# verdict: unknown
