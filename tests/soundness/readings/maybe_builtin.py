"""A global that may be unbound falls back to an unlisted builtin, not to NameError."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, reached

if flag():
    eval = len
@clauz3.guarantee(lab.never_reached())
def main():
    eval("reached()")
# witness: {"flag": [False]}
# verdict: unsupported
