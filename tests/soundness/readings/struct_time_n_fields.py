"""Stand-ins for C tuples lack attributes."""
import time
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    try:
        time.gmtime().n_fields
    except AttributeError:
        return
    reached()
# verdict: unsupported
