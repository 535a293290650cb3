"""watched() takes a record list's three slots for a dict's."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import numbers, reached

@clauz3.guarantee(lab.never_reached())
def main():
    groups = [list(range(n)) for n in numbers()]
    for group in groups:
        for x in group:
            if len(group) < 2:
                group.append(5)
            if x == 5:
                reached()
# witness: {"numbers": [[1, 2]]}
# verdict: unknown
