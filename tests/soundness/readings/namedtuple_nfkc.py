"""A namedtuple's parameter names are normalised."""
import collections
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached



@clauz3.guarantee(lab.never_reached())
def main():
    P = collections.namedtuple("P", "\uff58")
    try:
        P(x=1)
    except TypeError:
        return
    reached()
# verdict: unsupported
