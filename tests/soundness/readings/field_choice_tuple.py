"""A choice of defaults with a dict, under a frozen class."""
import time
from dataclasses import dataclass
from dataclasses import field
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached

@dataclass(frozen=True)
class D:
    x: object = field(default=0 if time.time() < 0 else {})

@clauz3.guarantee(lab.never_reached())
def main():
    print(1)
# verdict: unsupported
