"""zip reads a StringIO when it is made, in the prover."""
import io
import clauz3
from tools.lab.trusted import contracts as lab


@clauz3.guarantee(lab.never_reached())
def main():
    b = io.StringIO("a")
    z = zip(b, [1])
    b.close()
    list(z)
# verdict: unsupported
