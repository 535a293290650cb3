"""asdict copies a list once for each place, also inside tuples."""
import dataclasses
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, number

@dataclasses.dataclass
class A:
    xs: list

@clauz3.guarantee(lab.never_reached())
def main():
    n = number()
    if 2 <= n <= 5:
        out = dataclasses.asdict(A([([],)] * n))["xs"]
        out[0][0].append(1)
        if not out[1][0]:
            reached()
# witness: {"number": [2]}
# verdict: unsupported
