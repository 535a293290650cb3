"""A summarised generator changes a variable only once the consumer has."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number, reached

@clauz3.guarantee(lab.never_reached())
def main():
    state, hit = 0, False
    def walk(n):
        nonlocal hit
        old = state
        yield 1
        if old != state:
            hit = True
        if n > 0:
            yield from walk(n - 1)
    for _ in walk(number()):
        state += 1
    if hit:
        reached()
# witness: {"number": [0]}
# verdict: unsupported
