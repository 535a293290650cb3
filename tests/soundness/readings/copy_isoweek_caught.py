"""The copy's missing field is caught."""
import copy
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, day



@clauz3.guarantee(lab.never_reached())
def main():
    w = copy.copy(day().isocalendar())
    try:
        w.week
    except AttributeError:
        reached()
# witness: {"day":[date(2020,1,1)]}
# verdict: unsupported
