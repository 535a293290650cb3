"""A lost value of a fluent is compared outside _pure."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers, put


@clauz3.guarantee(lab.level_ends_at("a", 0))
def main():
    v = 0
    for x in numbers():
        put("a", v)
        v = (lambda: 1) if x > 0 else 3
# witness: {"numbers":[[0,0]]}
# verdict: unknown
