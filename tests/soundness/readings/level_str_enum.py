"""A (str, Enum) member equals a level's name, but logging refuses it."""
import logging
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class L(str, enum.Enum):
    INFO = "INFO"

@clauz3.guarantee(lab.never_reached())
def main():
    logging.basicConfig(level=L.INFO)
# verdict: unsupported
