"""Unpacking never reaches what the generator does after the extra item."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        a, b = (6 // n for n in [3, 2, 1, 0])
    except ZeroDivisionError:
        pass
    except ValueError:
        reached()
# verdict: unknown
