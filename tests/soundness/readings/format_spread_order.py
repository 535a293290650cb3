"""format(**d) looks up all names before formatting any."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, table



@clauz3.guarantee(lab.never_reached())
def main():
    d = table()
    if "a" in d and "b" not in d:
        try:
            "{a:s}{b}".format(**d)
        except ValueError:
            reached()
# witness: {"table":[{"a":1}]}
# verdict: unknown
