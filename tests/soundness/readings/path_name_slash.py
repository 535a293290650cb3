"""with_name("./x") makes a path whose name holds a slash."""
from pathlib import PurePosixPath as P
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, text


@clauz3.guarantee(lab.never_reached())
def main():
    if "/" in P("a/b").with_name(text()).name:
        reached()
# witness: {"text": ["./x"]}
# verdict: unknown
