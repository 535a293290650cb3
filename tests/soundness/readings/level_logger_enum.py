"""setLevel refuses a (str, Enum) member, and a handler sees it."""
import logging
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class L(str, enum.Enum):
    X = "INFO"

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        logging.getLogger("a").setLevel(L.X)
    except TypeError:
        reached()
# verdict: unsupported
