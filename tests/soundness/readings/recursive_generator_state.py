"""A summarised generator is probed as if nothing changed while it was suspended."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import number, reached

count = 0
def walk(n):
    before = count
    yield 1
    if count != before:
        reached()
    if n > 0:
        yield from walk(n - 1)
@clauz3.guarantee(lab.never_reached())
def main():
    global count
    for _ in walk(number()):
        count += 1
# witness: {"number": [0]}
# verdict: unsupported
