"""__members__ is a mappingproxy, not a dict."""
import enum
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

class E(enum.Enum):
    A = 1
    B = 2

@clauz3.guarantee(lab.never_reached())
def main():
    if not isinstance(E.__members__, dict):
        reached()
# verdict: unsupported
