"""~ on a regex flag is not ~ on its int."""
import re
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if ~re.I > 0:
        reached()
# verdict: unsupported
