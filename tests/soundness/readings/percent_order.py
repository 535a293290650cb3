"""CPython 3.11 compiles a literal % tuple as an f-string, formatting each item at once."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@clauz3.guarantee(lab.never_reached())
def main():
    xs = [1]
    if "%s %s" % (xs, xs.pop()) == "[1] 1":
        reached()
# verdict: unknown
