"""The **rest of a mapping pattern makes a local, even in dead code."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

rest = 1
@clauz3.guarantee(lab.never_reached())
def main():
    try:
        seen = rest
    except NameError:
        reached()
    if False:
        match {}:
            case {**rest}:
                pass
# verdict: unknown
