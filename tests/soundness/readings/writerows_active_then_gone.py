"""A drained item is active when written, but harmless by the end."""
import csv
import io
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C:
    pass

@clauz3.guarantee(lab.never_reached())
def main():
    def inner():
        reached()
        yield 1
    c = C()
    def g():
        c.keys = reached
        yield c
        c.keys = 0
    csv.DictWriter(io.StringIO(), ['a']).writerows(g())
# verdict: unsupported
