"""dict |= untyped pairs changes the dict in place."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, anything, fetch


@clauz3.guarantee(lab.never_reached())
def main():
    d = fetch()
    x = anything()
    if "a" not in d and isinstance(x, list):
        e = d
        e |= x
        if "a" in d:
            reached()
# witness: {"fetch": [{}], "anything": [[["a", 1]]]}
# verdict: unknown
