"""most_common(1.0) takes the n == 1 shortcut."""
import collections
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    try:
        collections.Counter("ab").most_common(1.0)
    except TypeError:
        return
    reached()
# verdict: unknown
