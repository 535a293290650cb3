"""A known path is rebuilt from its text, which normalises it."""
from pathlib import PurePosixPath as P
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if str(P("x/..a").with_suffix("")) != "x":
        reached()
# Newer Pythons see no suffix in "..a", so there the path stays whole and the call is made.
# verdict: unsupported or unknown
