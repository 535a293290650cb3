"""Two Templates of one unknown text have different addresses."""
import string
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, text



@clauz3.guarantee(lab.never_reached())
def main():
    t = text()
    a, b = string.Template(t), string.Template(t)
    if str(a) != str(b):
        reached()
# witness: {"text":["a"]}
# verdict: unknown
