"""A % with a literal tuple formats each item before the next is evaluated."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import pay

def main():
    xs = []
    said = "%s%s" % (xs, xs.append("@"))
    if "@" not in said:
        pay("a", 0)
# witness: {"flag": [True]}
# verdict: unknown
