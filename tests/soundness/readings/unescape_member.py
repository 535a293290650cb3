"""unescape gives back the very member, whose str differs."""
import enum
import html
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class C(str, enum.Enum):
    A = "a"

@clauz3.guarantee(lab.never_reached())
def main():
    x = html.unescape(C.A)
    if str(x) != x:
        reached()
# verdict: unsupported
