"""copy.copy of an IsoCalendarDate is a plain tuple."""
import copy
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, day



@clauz3.guarantee(lab.never_reached())
def main():
    w = copy.copy(day().isocalendar())
    print(w.week)
# witness: {"day":[date(2020,1,1)]}
# verdict: unsupported
