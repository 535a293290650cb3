"""A drained row's get is a function only while it is written."""
import csv
import io
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C:
    pass

@clauz3.guarantee(lab.never_reached())
def main():
    def f(k, d):
        reached()
        return 1
    c = C()
    def g():
        c.get = f
        yield c
        c.get = 0
    csv.DictWriter(io.StringIO(), ['a'], extrasaction='ignore').writerows(g())
# verdict: unsupported
