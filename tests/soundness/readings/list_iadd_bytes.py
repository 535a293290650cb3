"""list += bytes is folded as list + bytes, a certain TypeError."""

import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, flag



@clauz3.guarantee(lab.never_reached())
def main():
    xs = [1]
    if flag():
        xs += b"ab"
        reached()
# witness: {"flag":[True]}
# verdict: unsupported
