"""An except whose class may be unbound leaves two overlapping paths."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import flag, reached

@clauz3.guarantee(lab.never_reached())
def main():
    if flag():
        Kind = ValueError
    way = 0
    try:
        try:
            raise ValueError("x")
        except Kind:
            way = 1
    except Exception:
        way = 2
    if way == 2:
        reached()
# witness: {"flag": [False]}
# verdict: unsupported
