"""fmean drains its weights before its data."""
import statistics
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached



@clauz3.guarantee(lab.never_reached())
def main():
    seen = []
    def g(n):
        seen.append(n)
        yield 1
    statistics.fmean(g(1), g(2))
    if seen[0] == 2:
        reached()
# verdict: unsupported
