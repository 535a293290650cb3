"""A Template's address reaches the result of a determined function."""
import string
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, text



@clauz3.guarantee(lab.never_reached())
def main():
    t = text()
    a, b, c = string.Template(t), string.Template(t), string.Template("$x")
    if c.substitute(x=a) != c.substitute(x=b):
        reached()
# witness: {"text":["a"]}
# verdict: unknown
