"""A lost key of a fluent is compared outside _pure."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers, put


@clauz3.guarantee(lab.level_ends_at("b", 0))
def main():
    k = "a"
    for x in numbers():
        put(k, 5)
        k = (lambda: 1) if x > 0 else "b"
# witness: {"numbers":[[0,0]]}
# verdict: unknown
