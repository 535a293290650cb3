"""ljust checks the width before the fill."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, text, number, flag



@clauz3.guarantee(lab.never_reached())
def main():
    if flag():
        try:
            text().ljust(number(), "ab")
        except OverflowError:
            reached()
# witness: {"flag":[True],"text":["a"],"number":[10**30]}
# verdict: unknown
